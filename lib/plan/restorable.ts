import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { referencesOf } from '@/lib/catalog/graph/references';
import { toDesired } from '@/lib/diff/writable';
import { onAddress } from '@/lib/edit/frontends';
import { withoutResource, withResource, type LoadBalancerDocument } from '@/lib/model/document';
import { asList } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { withValue } from '@/lib/model/path';
import { collectionOf, describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { certificatesKeyOf } from './certificates';
import { linkAt } from './frontends';
import { lacksPrivateKey, lostKeyNames, promotions, releasedIps } from './losses';
import type { Risk, Step } from './types';

/** What some steps did: the desired state on either side of them, and the project as it is now. */
export type Done = {
  steps: Step[];
  before: LoadBalancerDocument;
  after: LoadBalancerDocument;
  surroundings: Resource[];
};

export type Restorable = { document: LoadBalancerDocument; risks: Risk[] };

/** The nearest thing to `before` that can still be made. */
export function restorable(done: Done): Restorable {
  const { steps, before } = done;
  const withKeys = steps.reduce((document, step) => withoutLostKeys(document, step, before), before);
  return withoutLostCertificates(withPromotionsKept(withoutReleasedIps(withKeys, done), done), done);
}

function withoutLostKeys(
  document: LoadBalancerDocument,
  step: Step,
  before: LoadBalancerDocument,
): LoadBalancerDocument {
  const lost = lostKeyNames(step, before);
  const keys = document.signedUrlKeys?.[step.resource]?.filter(({ keyName }) => !lost.includes(keyName));
  return keys
    ? { ...document, signedUrlKeys: { ...document.signedUrlKeys, [step.resource]: keys } }
    : document;
}

function withoutReleasedIps(document: LoadBalancerDocument, done: Done): LoadBalancerDocument {
  const holders = new Map(
    releasedIps(done.steps, done.before, done.surroundings).map(({ ip, step }) => [ip, step.expected]),
  );
  const resources = document.resources.map((resource) => {
    if (holders.has(String(resource.address))) return withValue(resource, ['address'], undefined);
    const holder = holders.get(String(resource.IPAddress));
    if (!holder) return resource;
    return collectionOf(holder) === 'addresses'
      ? onAddress(resource, linkOf(holder))
      : withValue(resource, ['IPAddress'], undefined);
  });
  return { ...document, resources };
}

function withPromotionsKept(document: LoadBalancerDocument, done: Done): LoadBalancerDocument {
  const rulesBefore = new ResourceGraph([
    ...done.steps.flatMap(({ method, expected }) => (method === 'delete' && expected) || []),
    ...done.surroundings,
  ]);
  return promotions(done.steps, done.before, done.surroundings).reduce((result, step) => {
    const address = toDesired(step.result as Resource);
    const holds = new ResourceGraph([address]);
    const resources = result.resources.map((resource) =>
      holds.addressOf(rulesBefore.get(resource.selfLink) ?? resource)
        ? onAddress(resource, step.resource)
        : resource,
    );
    return withResource({ ...result, resources }, address);
  }, document);
}

/** A proxy or an entry whose certificate is gone keeps those that it has now. One that has none cannot come back. */
function withoutLostCertificates(wanted: LoadBalancerDocument, { steps, after }: Done): Restorable {
  const deleted = new Set(steps.filter(({ method }) => method === 'delete').map(({ resource }) => resource));
  const lost = wanted.resources.filter((one) => deleted.has(linkOf(one)) && lacksPrivateKey(one)).map(linkOf);
  const [old, now] = [wanted, after].map(({ resources }) => new ResourceGraph(resources));
  const successorOf = (link: Link): Resource | undefined =>
    now.get(link) ?? now.get(steps.find(({ replaces }) => replaces === link)?.resource);
  const risks: Risk[] = [];
  let document = lost.reduce(withoutResource, wanted);

  for (const proxy of new Set(lost.flatMap((link) => old.usersOf(link)))) {
    const rules = old.usersOf(linkOf(proxy));
    const serving =
      successorOf(linkOf(proxy)) ??
      rules.map((rule) => now.get(linkAt(successorOf(linkOf(rule)) ?? rule, 'target'))).find(Boolean);
    const key = certificatesKeyOf(proxy);
    const gone = referencesOf(proxy).filter(({ link }) => lost.includes(link));
    const left = gone.reduceRight((result, { path }) => withValue(result, path, undefined), proxy);
    const standIns = asList(serving?.[key]).map((text) => now.get(String(text), proxy) ?? text);
    const certificates = [
      ...new Set(
        [...asList(left[key]).map((text) => old.get(String(text), proxy) ?? text), ...standIns].map((one) =>
          typeof one === 'string' ? one : linkOf(one as Resource),
        ),
      ),
    ];
    const certificateMap = proxy.certificateMap ?? serving?.certificateMap;
    if (certificates.length > 0 || certificateMap) {
      const added = certificates
        .filter((link) => !old.get(link))
        .flatMap((link) => now.get(link) ?? [])
        .flatMap((one) => now.downstreamOf(one));
      const kept = { ...proxy, [key]: certificates, ...(certificateMap && { certificateMap }) };
      document = [...added, kept].reduce(withResource, document);
      continue;
    }
    for (const link of [proxy, ...rules].map(linkOf)) {
      document = withoutResource(document, link);
      const message = `The ${describeLink(link)} is not recreated, because it would have no certificate.`;
      risks.push({ kind: 'cannot-restore', resource: link, message });
    }
  }
  return { document, risks };
}
