import { referencesOf } from '@/lib/catalog/graph/references';
import {
  hostsOfCertificate,
  isIssued,
  isIssuedUnattached,
  managedStatusOf,
} from '@/lib/catalog/rules/frontend/certificate-facts';
import { partsOf, type Link } from '@/lib/model/link';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { linkAt, shareAddress, sharePort } from './frontends';
import type { EndState } from './immutability';
import type { Target } from './targets';

/** A proxy carries its old certificates beside the new ones until Google serves those everywhere. */
export type Handover = {
  interim: Resource;
  awaited: Link[];
  fits: boolean;
  /** Those that Google would never issue, because it ignores the list while a certificate map is attached. */
  hidden: Link[];
};

/** The field in which a proxy, or an entry of a map, lists its certificates. */
export const certificatesKeyOf = (user: Resource): string =>
  collectionOf(user) === 'certificateMapEntries' ? 'certificates' : 'sslCertificates';

const roomOn = (user: Resource, certificate: Link): number =>
  collectionOf(user) === 'certificateMapEntries' ? 4 : partsOf(certificate).api ? 100 : 15;

/** Whether Google has yet to issue a certificate, which may be one that this change makes. */
export function isUnissued(link: Link, { inputs, future }: Pick<EndState, 'inputs' | 'future'>): boolean {
  const live = inputs.live.get(link);
  return live ? managedStatusOf(live) !== undefined && !isIssued(live) : Boolean(future.get(link)?.managed);
}

const certificatesOf = (proxy: Resource): Link[] =>
  referencesOf(proxy)
    .filter(({ path }) => path[0] === certificatesKeyOf(proxy))
    .map(({ link }) => link);

export function handoverOf(target: Target, { inputs, future }: EndState): Handover | undefined {
  const wanted = certificatesOf(target.wanted);
  if (wanted.length === 0) return undefined;
  const isProvisioning = (link: Link): boolean => isUnissued(link, { inputs, future });
  // An entry takes such a certificate only once it is issued, so it never has to hold both.
  const isEntry = collectionOf(target.wanted) === 'certificateMapEntries';
  const mustServeFirst = (link: Link): boolean =>
    isProvisioning(link) && !isIssuedUnattached(future.get(link) as Resource);
  if (isEntry && !(target.live && wanted.some(mustServeFirst))) return undefined;
  const predecessors = predecessorsOf(target, { inputs, future });
  const attached = [...new Set(predecessors.flatMap(certificatesOf))];
  const retiring = attached.filter((link) => !wanted.includes(link) && !isProvisioning(link));
  const retiringMap =
    !target.wanted.certificateMap && predecessors.find((proxy) => proxy.certificateMap)?.certificateMap;
  if (retiring.length === 0 && !retiringMap) return undefined;

  // A certificate that is stuck on other domains must not block this change.
  const domainsOf = (link: Link): string[] => {
    const certificate = future.get(link);
    return (certificate && hostsOfCertificate(certificate)) ?? [];
  };
  const atStake = new Set(retiring.flatMap(domainsOf));
  const awaited = wanted.filter(
    (link) =>
      (isProvisioning(link) || inputs.justIssued.includes(link)) &&
      (!attached.includes(link) || domainsOf(link).some((domain) => atStake.has(domain))),
  );
  if (awaited.length === 0) return undefined;
  const staying = attached.filter((link) => retiring.includes(link) || wanted.includes(link));
  const both = [...new Set([...staying, ...wanted])];
  // Compute's certificates and Certificate Manager's cannot share a list.
  const isOneKind = new Set(both.map((link) => partsOf(link).api)).size === 1;
  return {
    interim: {
      ...target.wanted,
      [certificatesKeyOf(target.wanted)]: both,
      ...(retiringMap && { certificateMap: retiringMap }),
    },
    awaited,
    hidden: retiringMap ? awaited.filter(isProvisioning) : [],
    fits: isOneKind && both.length <= roomOn(target.wanted, both[0]),
  };
}

/** The live proxies that serve this one's frontends now. */
function predecessorsOf(target: Target, { inputs, future }: Pick<EndState, 'inputs' | 'future'>): Resource[] {
  const own = target.live ?? target.replaces?.resource;
  if (own) return [own];
  const liveRules = [...inputs.liveOwned.values()].filter(
    (resource) => collectionOf(resource) === 'forwardingRules',
  );
  const frontends = future.usersOf(target.link);
  return liveRules
    .filter((old) =>
      frontends.some(
        (rule) => linkOf(rule) === linkOf(old) || (shareAddress(rule, old, future) && sharePort(rule, old)),
      ),
    )
    .flatMap((rule) => inputs.live.get(linkAt(rule, 'target')) ?? [])
    .filter((proxy) => partsOf(linkOf(proxy)).scope === partsOf(target.link).scope);
}
