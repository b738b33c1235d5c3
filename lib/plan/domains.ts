import { referencesOf } from '@/lib/catalog/graph/references';
import {
  CERTIFICATE_COLLECTIONS,
  hostsOfCertificate,
  isIssuedUnattached,
  nameCovers,
} from '@/lib/catalog/rules/frontend/certificate-facts';
import { hostsOf } from '@/lib/journey/journey';
import { parentOf, partsOf, type Link } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import type { Action } from './action';
import { isUnissued } from './certificates';
import type { EndState } from './immutability';
import { actsOn, linksTakenUp } from './order';
import { entryWait, issueWait } from './waits/domain-served';

/**
 * The waits until a domain is served, each ordered against the calls around it. `handedOver` are the
 * certificates that have a wait already.
 */
export function domainWaits(calls: Action[], handedOver: Set<Link>, endState: EndState): Action[] {
  const { inputs, future } = endState;
  const issued = new Map<Link, Action>();
  const issueOf = (link: Link): Action => {
    const wait = issued.get(link) ?? { ...issueWait(link), incidental: true, needs: new Set<Action>() };
    issued.set(link, wait);
    return wait;
  };
  const awaitedBy = (call: Action): Link[] =>
    linksTakenUp(call, inputs).filter(
      (link) =>
        CERTIFICATE_COLLECTIONS.includes(partsOf(link).collection) &&
        !handedOver.has(link) &&
        isUnissued(link, endState),
    );

  // A host's own entry hides the wildcard's, so it is made only when its certificate can serve.
  const entryCalls = calls.filter(
    (call) => actsOn(call, 'certificateMapEntries') && call.result && changesCertificates(call),
  );
  for (const call of entryCalls)
    for (const link of awaitedBy(call))
      if (isIssuedUnattached(future.get(link) as Resource)) call.needs.add(issueOf(link));

  const newHosts = calls.filter((call) => actsOn(call, 'urlMaps')).flatMap(hostsAddedBy);
  const isForNewHost = (link: Link): boolean =>
    hostsOfCertificate(future.get(link) as Resource)?.some((name) =>
      newHosts.some((host) => nameCovers(name, host)),
    ) ?? false;
  for (const call of calls.filter(
    (one) => one.expected && /Proxies$/.test(partsOf(one.resource).collection),
  )) {
    for (const link of awaitedBy(call).filter(isForNewHost)) issueOf(link).needs.add(call);
    // A proxy moves to a map only when the map has its entries.
    const taken = linksTakenUp(call, inputs);
    for (const entry of entryCalls) if (taken.includes(mapOf(entry))) call.needs.add(entry);
  }

  const isInUse = (map: Link): boolean =>
    inputs.live.usersOf(map).some(({ certificateMap }) => certificateMap);
  const deletes = new Map(calls.filter(({ result }) => !result).map((call) => [call.resource, call]));
  const lastCalls = new Map(
    entryCalls.filter((call) => isInUse(mapOf(call))).map((call) => [call.resource, call]),
  );
  const served = [...lastCalls.values()].map((call): Action => {
    const wait = { ...entryWait(call.result as Resource), incidental: true, needs: new Set([call]) };
    for (const link of certificatesIn(call.expected)) deletes.get(link)?.needs.add(wait);
    return wait;
  });
  return [...issued.values(), ...served];
}

const mapOf = ({ resource }: Action): Link => parentOf(partsOf(resource)) as Link;

const changesCertificates = ({ method, changes }: Action): boolean =>
  method === 'insert' || changes.some(({ path }) => path.startsWith('certificates'));

const certificatesIn = (entry: Resource | undefined): Link[] =>
  (entry ? referencesOf(entry) : []).flatMap(({ path, link }) => (path[0] === 'certificates' ? link : []));

const hostsAddedBy = ({ expected, result }: Action): string[] =>
  expected && result ? [...hostsOf(result)].filter((host) => !hostsOf(expected).has(host)) : [];
