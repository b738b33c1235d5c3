import { isBlank } from '@/lib/catalog/values';
import { Named } from '@/lib/journey/finding';
import type { Footprint } from '@/lib/journey/footprint';
import { isOwnable } from '@/lib/model/collections';
import { asObjects, asString } from '@/lib/model/json';
import { toLink, type Link } from '@/lib/model/link';
import { isControllersGroup } from '@/lib/model/owner-signs';
import { collectionOf, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import type { Finding, Gap } from './checks';

/** An address with another purpose is a range, or belongs to peering, NAT or DNS. */
const FRONTEND_PURPOSES = [undefined, 'GCE_ENDPOINT', 'SHARED_LOADBALANCER_VIP'];

/** Fields that refer to other resources. While a plan does not know one, anything may be used. */
const REFERRING =
  /^(target|urlMap|pathMatchers|backends|healthChecks|ssl.*|default.*|.*[sS]ervice|.*Policy)$/;

function canBeUnused(resource: Resource): boolean {
  const collection = collectionOf(resource);
  if (identityOf(resource).api || ['forwardingRules', 'firewalls'].includes(collection)) return false;
  return isOwnable(collection) || collection === 'securityPolicies';
}

/** Whether something uses it that is not among the resources. */
function isUsedOutOfView(resource: Resource, { graph }: Footprint): boolean {
  if (collectionOf(resource) === 'addresses')
    return (
      resource.status === 'IN_USE' ||
      !isBlank(resource.users) ||
      !FRONTEND_PURPOSES.includes(asString(resource.purpose) || undefined)
    );
  return (
    isControllersGroup(resource) ||
    // The routes of a service mesh are in another API.
    resource.loadBalancingScheme === 'INTERNAL_SELF_MANAGED' ||
    // A network policy can be attached to a region, and an instance can use one.
    resource.type === 'CLOUD_ARMOR_NETWORK' ||
    asObjects(resource.usedBy).some(({ reference }) => !graph.at(toLink(asString(reference) ?? '') ?? ''))
  );
}

/** What no forwarding rule leads to. `usedElsewhere` is what load balancers of other projects use. */
export function unusedAmong(
  footprint: Footprint,
  usedElsewhere: Link[],
  isWhole: boolean,
): (Finding | Gap)[] {
  const { graph, unknown } = footprint;
  const unknownKeys = [...unknown.values()].flat().map(([key]) => String(key));
  const roots = graph.resources.filter((one) => !canBeUnused(one) || isUsedOutOfView(one, footprint));
  const used = new Set([...roots, ...usedElsewhere.flatMap((link) => graph.at(link) ?? [])]);
  for (const resource of used)
    for (const { link } of graph.referencesOf(resource)) if (graph.at(link)) used.add(graph.at(link)!);
  const unused = graph.resources.filter((resource) => !used.has(resource));
  const isInDoubt = (resource: Resource): boolean =>
    unknownKeys.some((key) =>
      collectionOf(resource) === 'addresses' ? key === 'IPAddress' : REFERRING.test(key),
    );
  // Google itself says of an address that nothing uses it.
  const sure = unused.filter((one) => one.status === 'RESERVED' || (isWhole && !isInDoubt(one)));
  return [...sure.map(findingFor), ...(sure.length < unused.length ? [UNUSED_IS_UNKNOWN] : [])];
}

const UNUSED_IS_UNKNOWN: Gap = {
  check: 'unused-resource',
  resource: '',
  rules: [],
  message: 'Some resources may be unused, but Plumbline could not read everything that could use them.',
};

function findingFor(resource: Resource): Finding {
  const link = linkOf(resource);
  const about = { severity: 'low' as const, resource: link, rules: [] };
  if (collectionOf(resource) === 'addresses')
    return {
      ...about,
      check: 'unused-address',
      message: `${Named(link)}${resource.address ? ` (${resource.address})` : ''} is reserved, and no forwarding rule uses it.${resource.addressType === 'INTERNAL' ? '' : ' Google charges for an unused external address.'}`,
      fix: 'Remove any DNS record that points to it, and then release it.',
    };
  return {
    ...about,
    check: 'unused-resource',
    message: `${Named(link)} is not used by any load balancer.`,
    fix: /[hH]ealthChecks$/.test(collectionOf(resource))
      ? 'Delete it, unless an instance group uses it for autohealing. Plumbline does not read that.'
      : 'Delete it, unless it is about to be used.',
  };
}
