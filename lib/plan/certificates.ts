import { asObject, asStrings } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { referencesOf } from '@/lib/model/references';
import { collectionOf, describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { linkAt, shareAddress, sharePort } from './frontends';
import type { Circumstances } from './immutability';
import { inWords } from './problems';
import type { Target } from './targets';

/** A proxy carries its old certificates beside the new ones until Google has issued those. */
export type Handover = { interim: Resource; awaited: Link[]; fits: boolean };

const MAX_CERTIFICATES = 15;

const certificatesOf = (proxy: Resource): Link[] =>
  referencesOf(proxy)
    .filter(({ path }) => path[0] === 'sslCertificates')
    .map(({ link }) => link);

export const managedStatusOf = (certificate: Resource | undefined): unknown =>
  asObject(certificate?.managed).status;

/** Why waiting for a certificate can lead nowhere, if it can't. Other failures Google retries by itself. */
export function hopelessWait(link: Link, certificate: Resource | undefined): string | undefined {
  if (!certificate) return `The ${describeLink(link)} is gone.`;
  if (managedStatusOf(certificate) !== 'PROVISIONING_FAILED_PERMANENTLY') return undefined;
  const domains = Object.entries(asObject(asObject(certificate.managed).domainStatus))
    .filter(([, status]) => status !== 'ACTIVE')
    .map(([domain]) => domain);
  return `Google has given up on issuing ${describeLink(link)} for ${inWords(domains)}. The old certificates still serve. Roll back, check the DNS and CAA records, and propose it again.`;
}

export function handoverOf(target: Target, { world, future }: Circumstances): Handover | undefined {
  const wanted = certificatesOf(target.wanted);
  if (wanted.length === 0) return undefined;
  const isProvisioning = (link: Link): boolean => {
    const live = world.live.get(link);
    if (!live) return Boolean(future.get(link)?.managed);
    return !['ACTIVE', 'RENEWAL_FAILED', undefined].includes(managedStatusOf(live) as string | undefined);
  };
  const predecessors = predecessorsOf(target, { world, future });
  const attached = [...new Set(predecessors.flatMap(certificatesOf))];
  const retiring = attached.filter((link) => !wanted.includes(link) && !isProvisioning(link));
  const retiringMap =
    !target.wanted.certificateMap && predecessors.find((proxy) => proxy.certificateMap)?.certificateMap;
  if (retiring.length === 0 && !retiringMap) return undefined;

  // One that has been stuck for other domains must not hold this change up.
  const domainsOf = (link: Link): string[] => {
    const certificate = future.get(link);
    return [
      ...asStrings(asObject(certificate?.managed).domains),
      ...asStrings(certificate?.subjectAlternativeNames),
    ];
  };
  const atStake = new Set(retiring.flatMap(domainsOf));
  const awaited = wanted.filter(
    (link) =>
      isProvisioning(link) &&
      (!attached.includes(link) || domainsOf(link).some((domain) => atStake.has(domain))),
  );
  if (awaited.length === 0) return undefined;
  const staying = attached.filter((link) => retiring.includes(link) || wanted.includes(link));
  const sslCertificates = [...new Set([...staying, ...wanted])];
  return {
    interim: { ...target.wanted, sslCertificates, ...(retiringMap && { certificateMap: retiringMap }) },
    awaited,
    fits: sslCertificates.length <= MAX_CERTIFICATES,
  };
}

/** The live proxies that serve this one's frontends now. */
function predecessorsOf(
  target: Target,
  { world, future }: Pick<Circumstances, 'world' | 'future'>,
): Resource[] {
  const own = target.live ?? target.replaces?.resource;
  if (own) return [own];
  const liveRules = [...world.liveOwned.values()].filter(
    (resource) => collectionOf(resource) === 'forwardingRules',
  );
  const frontends = future.usersOf(target.link);
  return liveRules
    .filter((old) =>
      frontends.some(
        (rule) => linkOf(rule) === linkOf(old) || (shareAddress(rule, old, future) && sharePort(rule, old)),
      ),
    )
    .flatMap((rule) => world.live.get(linkAt(rule, 'target')) ?? [])
    .filter((proxy) => partsOf(linkOf(proxy)).scope === partsOf(target.link).scope);
}
