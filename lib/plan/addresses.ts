import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { frontendAddressOf } from '@/lib/diff/frontend-address';
import { withValue } from '@/lib/model/path';
import type { Problem } from '@/lib/model/problem';
import { collectionOf, describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { losesEphemeralIp } from './frontends';
import type { PlanInputs } from './inputs';
import { planWarning } from './problems';
import type { Target } from './targets';

const addressesIn = (targets: Target[]): Resource[] =>
  targets.map(({ wanted }) => wanted).filter((resource) => collectionOf(resource) === 'addresses');

/** Makes each rule name its own reserved address by link, so that it is ordered and repointed like any reference. */
export function pinAddresses(targets: Target[], inputs: PlanInputs): Target[] {
  const owned = new ResourceGraph(addressesIn(targets));
  return targets.map((target) => {
    const address = owned.addressOf(target.wanted) ?? inputs.live.addressOf(target.wanted);
    return address ? { ...target, wanted: { ...target.wanted, IPAddress: linkOf(address) } } : target;
  });
}

/**
 * An external IP goes back to Google's pool with the rule or reservation that holds it, and can't be asked for
 * again. A new resource that names such an IP would fail after the old one was gone, so it takes a new one.
 */
export function dropLostAddresses(
  targets: Target[],
  inputs: PlanInputs,
): { targets: Target[]; problems: Problem[] } {
  const staying = new Set(targets.filter(({ live }) => live).map(({ link }) => link));
  const going = [...inputs.liveOwned].filter(([link]) => inputs.baseOwned.has(link) && !staying.has(link));
  const lost = new Map(
    going.flatMap(([, resource]) => ipsLostWith(resource, inputs).map((ip) => [ip, resource])),
  );
  const problems: Problem[] = [];
  const result = targets.map((target) => {
    const key = collectionOf(target.wanted) === 'addresses' ? 'address' : 'IPAddress';
    const ip = target.wanted[key];
    const holder = !target.live && typeof ip === 'string' ? lost.get(ip) : undefined;
    // Reserving the ephemeral address of a rule that still exists is how it is kept.
    if (!holder || collectionOf(holder) !== collectionOf(target.wanted)) return target;
    problems.push(
      planWarning(
        'address-is-lost',
        { resource: linkOf(target.written), path: key },
        `${ip} is released with ${describeLink(linkOf(holder))} and cannot be reserved again, so Google assigns a new IP.`,
        key === 'address'
          ? 'To keep the IP, leave the address as it is.'
          : `To keep it, add a reserved address that holds ${ip}.`,
      ),
    );
    const [written, wanted] = [target.written, target.wanted].map((one) => withValue(one, [key], undefined));
    return { ...target, written, wanted };
  });
  return { targets: result, problems };
}

function ipsLostWith(resource: Resource, inputs: PlanInputs): string[] {
  if (collectionOf(resource) === 'addresses')
    return resource.addressType !== 'INTERNAL' && typeof resource.address === 'string'
      ? [resource.address]
      : [];
  // Unless the whole project was read, a literal IP may be a reserved address that was not read.
  if (!inputs.knowsProject || typeof resource.IPAddress !== 'string' || !losesEphemeralIp(resource))
    return [];
  return frontendAddressOf(resource, [inputs.live]).link ? [] : [resource.IPAddress];
}
