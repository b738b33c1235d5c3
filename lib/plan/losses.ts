import { secretPathsOf } from '@/lib/catalog/catalog';
import { graphOf } from '@/lib/catalog/graph/document-graph';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { isCertificate } from '@/lib/catalog/rules/frontend/certificate-facts';
import { frontendAddressOf } from '@/lib/diff/frontend-address';
import { heldDigest } from '@/lib/diff/secrets';
import { signedUrlKeyNamesOf } from '@/lib/diff/signed-url-keys';
import { documentOf, type LoadBalancerDocument } from '@/lib/model/document';
import { asObject, asString } from '@/lib/model/json';
import { partsOf } from '@/lib/model/link';
import { valueAt } from '@/lib/model/path';
import { collectionOf, describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { losesEphemeralIp } from './frontends';
import { extrasOf } from './inputs';
import { keyNameOf } from './members';
import type { Risk, Step } from './types';

const loss = ({ resource }: Step, message: string): Risk => ({ kind: 'cannot-restore', resource, message });

/** What undoing these steps cannot put back. `surroundings` tells a reserved IP from an ephemeral one. */
export function lossesOf(
  steps: Step[],
  before: LoadBalancerDocument = documentOf([]),
  surroundings: Resource[] = [],
): Risk[] {
  return [
    ...releasedIps(steps, before, surroundings).map(({ step, ip }) =>
      loss(
        step,
        `The IP ${ip} is released with ${describeLink(step.resource)}. An undo gets a different IP.`,
      ),
    ),
    ...promotions(steps, before, surroundings).map((step) =>
      loss(
        step,
        `The ${describeLink(step.resource)} stays reserved, because releasing it would change the IP.`,
      ),
    ),
    ...lostSecrets(steps, before),
    ...steps.flatMap((step) => [...lostEndpoints(step, before), ...lastingPrerequisite(step)]),
  ];
}

/** The IPs that these steps give back to Google, each with the step that does it. */
export function releasedIps(
  steps: Step[],
  before: LoadBalancerDocument,
  surroundings: Resource[],
): { step: Step; ip: string }[] {
  const reservations = steps.flatMap(({ expected, result }) => expected ?? result ?? []);
  const graph = graphOf(before, [...reservations, ...surroundings]);
  const graphs = [new ResourceGraph(reservations), graph];
  return steps.flatMap((step) => {
    const old = step.method === 'delete' ? step.expected : undefined;
    if (!old) return [];
    if (collectionOf(old) === 'addresses')
      return old.addressType !== 'INTERNAL' && typeof old.address === 'string'
        ? [{ step, ip: old.address }]
        : [];
    if (collectionOf(old) !== 'forwardingRules' || !losesEphemeralIp(old)) return [];
    const isReserved = [old, graph.get(step.resource) ?? old].some(
      (rule) => frontendAddressOf(rule, graphs).link,
    );
    return !isReserved && typeof old.IPAddress === 'string' ? [{ step, ip: old.IPAddress }] : [];
  });
}

/** The steps that reserve an IP which one of the load balancer's rules held as an ephemeral one. */
export function promotions(steps: Step[], before: LoadBalancerDocument, surroundings: Resource[]): Step[] {
  const made = new Set(steps.filter(({ method }) => method === 'insert').map(({ resource }) => resource));
  const deleted = steps.flatMap(({ method, expected }) => (method === 'delete' && expected) || []);
  const earlier = [...before.resources, ...deleted, ...surroundings.filter((one) => !made.has(linkOf(one)))];
  const held = new Set(earlier.map(({ IPAddress }) => asString(IPAddress)?.split('/')[0]));
  const reserved = new Set(earlier.map(({ address }) => address));
  return steps.filter(({ method, result }) => {
    const ip = method === 'insert' ? asString(result?.address) : undefined;
    return ip && held.has(ip) && !reserved.has(ip);
  });
}

export const lacksPrivateKey = (certificate: Resource): boolean =>
  isCertificate(certificate) && !certificate.managed && secretPathsOf(certificate).length === 0;

/** The signed URL keys that a step takes away, and whose values Plumbline never held. */
export function lostKeyNames(step: Step, before: LoadBalancerDocument): string[] {
  const known = extrasOf(before.signedUrlKeys, step.resource).filter(({ keyValue }) => keyValue);
  const removed = { delete: signedUrlKeyNamesOf(step.expected), deleteSignedUrlKey: [keyNameOf(step)] }[
    step.method
  ];
  return (removed ?? []).filter((name) => !known.some(({ keyName }) => keyName === name));
}

/** Google never returns a secret, so a secret that Plumbline was never given is lost permanently. */
export function lostSecrets(steps: Step[], before: LoadBalancerDocument): Risk[] {
  const written = new ResourceGraph(before.resources);
  return steps.flatMap((step) => {
    const { method, resource, expected, result } = step;
    if (!expected) return [];
    const old = written.get(resource) ?? expected;
    const digestIn = (service?: Resource) => heldDigest(asObject(service?.iap), 'oauth2ClientSecret');
    const awsKey = ['securitySettings', 'awsV4Authentication'];
    const secrets = [
      method === 'delete' && lacksPrivateKey(old) && 'the private key',
      digestIn(expected) &&
        digestIn(expected) !== digestIn(result) &&
        !valueAt(old, ['iap', 'oauth2ClientSecret']) &&
        'the IAP client secret',
      valueAt(expected, awsKey) &&
        !valueAt(result, awsKey) &&
        !valueAt(old, [...awsKey, 'accessKey']) &&
        'the AWS access key',
      ...lostKeyNames(step, before).map((name) => `the signed URL key ${name}`),
    ];
    return secrets
      .filter(Boolean)
      .map((secret) =>
        loss(
          step,
          `Plumbline does not have ${secret} of ${describeLink(resource)}, so it cannot restore it.`,
        ),
      );
  });
}

function lostEndpoints(step: Step, before: LoadBalancerDocument): Risk[] {
  const unlisted = Number(step.expected?.size ?? 0) - extrasOf(before.endpoints, step.resource).length;
  if (step.method !== 'delete' || unlisted <= 0) return [];
  const subject = describeLink(step.resource);
  return [
    loss(
      step,
      `The ${subject} has endpoints that the document does not list, and is recreated without them.`,
    ),
  ];
}

function lastingPrerequisite(step: Step): Risk[] {
  const subject = describeLink(step.resource);
  if (step.method === 'setNamedPorts')
    return [
      loss(step, `The ${subject} keeps its new named port, because other services may start to use it.`),
    ];
  return partsOf(step.resource).collection === 'subnetworks'
    ? [loss(step, `The ${subject} stays, because other load balancers may start to use it.`)]
    : [];
}
