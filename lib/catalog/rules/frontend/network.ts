import ipaddr from 'ipaddr.js';
import { groupBy } from '@/lib/model/group-by';
import { asString, type Json } from '@/lib/model/json';
import { lastSegment, parseLink, partsOf, regionOf, type Link } from '@/lib/model/link';
import { typeOfRule, type TypeCode } from '@/lib/model/load-balancer-types';
import { identityOf, nameOf, type Resource } from '@/lib/model/resource';
import { INTERNAL } from '../../fields/conditions';
import type { ResourceGraph } from '../../graph/graph';
import { error, removing, warning, type Findings } from '../finding';
import { describeType, isOnly, isUnread, perRun, type RuleInputs, type Rule, type Subject } from '../subject';
import { isIpv6Rule, linkAt, networkOf, parseIp, parseRange, rangeHolds } from './addressing';

const REGIONAL = 'REGIONAL_MANAGED_PROXY';
const GLOBAL = 'GLOBAL_MANAGED_PROXY';
/** The first name of the regional purpose. Only a regional internal Application Load Balancer still takes it. */
const OLD = 'INTERNAL_HTTPS_LOAD_BALANCER';

const PURPOSE_BY_TYPE: Partial<Record<TypeCode, string>> = {
  RA: REGIONAL,
  IA: REGIONAL,
  RP: REGIONAL,
  IP: REGIONAL,
  XA: GLOBAL,
  XP: GLOBAL,
};

const LONGEST_PROXY_PREFIX = 26;

export const isProxyOnly = ({ purpose }: Resource): boolean =>
  purpose === REGIONAL || purpose === GLOBAL || purpose === OLD;

const slotOf = (subnet: Resource): string =>
  `${linkAt(subnet, 'network')} ${regionOf(identityOf(subnet).scope)} ${asString(subnet.purpose)}`;

const activeProxySubnets = perRun(({ graph }) =>
  groupBy(
    graph.all('subnetworks').filter((subnet) => isProxyOnly(subnet) && subnet.role !== 'BACKUP'),
    slotOf,
  ),
);

function* hasANetwork({ resource, inputs }: Subject): Findings {
  const type = typeOfRule(resource);
  if (resource.network || resource.subnetwork) return;
  if (type === 'RA' || type === 'RP')
    yield (type === 'RA' ? error : warning)(
      'network-needed',
      ['network'],
      `The rule of ${describeType(type)} must name the network that holds its proxy-only subnet.`,
      'Choose the network.',
    );
  else if (type === 'SM' || (type && INTERNAL.includes(type))) {
    const { project } = identityOf(resource);
    const link = `projects/${project}/global/networks/default`;
    const absent = inputs.live && !inputs.graph.get(link) && !isUnread(inputs, link);
    yield (absent ? error : warning)(
      'network-needed',
      ['network'],
      `With no network given, Google uses the one called default${absent ? ', and the project has none' : ''}.`,
      'Choose the network.',
    );
  }
}

function* hasASubnet({ resource, graph, types }: Subject): Findings {
  if (resource.subnetwork) return;
  const network = graph.get(linkAt(resource, 'network'));
  if (isOnly(types, ...INTERNAL) && network?.autoCreateSubnetworks === false)
    yield error(
      'subnet-needed',
      ['subnetwork'],
      `Network ${nameOf(network)} is in custom mode, so an internal rule must name its subnet.`,
      "Choose the subnet that the rule's address comes from.",
    );
  // An address that the customer brought comes from a collection, and a reserved one has its own subnet.
  if (
    isOnly(types, 'EN', 'RA', 'RP') &&
    isIpv6Rule(resource, graph) &&
    !resource.ipCollection &&
    !resource.IPAddress
  )
    yield error(
      'subnet-needed',
      ['subnetwork'],
      'A regional external IPv6 rule takes its address from a subnet.',
      'Choose a subnet with an external IPv6 range.',
    );
}

function* addressIsInTheSubnet({ resource, graph, types }: Subject): Findings {
  const subnet = graph.get(linkAt(resource, 'subnetwork'));
  if (!isOnly(types, ...INTERNAL) || !subnet || isProxyOnly(subnet)) return;
  yield* liesIn(subnet, graph.addressOf(resource)?.address ?? resource.IPAddress, 'IPAddress');
}

/** Google keeps the first two and the last two addresses of a subnet's range. */
function isKeptByGoogle(range: string, ip: string): boolean {
  const numberOf = (address: ipaddr.IPv4): number => address.octets.reduce((sum, octet) => sum * 256 + octet);
  const number = numberOf(ipaddr.IPv4.parse(ip));
  const [first, last] = [
    ipaddr.IPv4.networkAddressFromCIDR(range),
    ipaddr.IPv4.broadcastAddressFromCIDR(range),
  ].map(numberOf);
  return number - first < 2 || last - number < 2;
}

function* liesIn(subnet: Resource, written: Json | undefined, key: string): Findings {
  const [ip, range] = [parseIp(written), parseRange(subnet.ipCidrRange)];
  if (ip?.kind() !== 'ipv4' || !range) return;
  const isInside = rangeHolds(subnet.ipCidrRange, ip.toString());
  if (isInside && !isKeptByGoogle(`${range.base}/${range.bits}`, ip.toString())) return;
  const found = error(
    'address-in-subnet',
    [key],
    isInside
      ? `Google reserves ${ip}, because it is one of the first two or last two addresses of subnet ${nameOf(subnet)}.`
      : `${ip} is outside ${subnet.ipCidrRange}, the primary range of subnet ${nameOf(subnet)}.`,
    'Use a free address in that range, or leave it empty for Google to choose.',
    removing('Let Google choose', [key]),
  );
  yield found.against(['subnetwork']);
}

interface ProxySlot {
  network: Link;
  region: string;
  purpose: string;
}

/** Where a rule's proxies run, for the types that have a subnet for them. */
function proxySlotOf(rule: Resource, graph: ResourceGraph): ProxySlot | undefined {
  const type = typeOfRule(rule);
  const purpose = type && PURPOSE_BY_TYPE[type];
  const network = networkOf(rule, graph);
  const subnetScope = parseLink(linkAt(rule, 'subnetwork') ?? '')?.scope;
  const region = regionOf(identityOf(rule).scope) ?? regionOf(subnetScope ?? 'global');
  return purpose && network && region ? { network, region, purpose } : undefined;
}

const findProxySubnet = (inputs: RuleInputs, { network, region, purpose }: ProxySlot): Resource | undefined =>
  activeProxySubnets(inputs).get(`${network} ${region} ${purpose}`)?.[0];

export function proxySubnetOf(rule: Resource, inputs: RuleInputs): Resource | undefined {
  const slot = proxySlotOf(rule, inputs.graph);
  if (!slot) return undefined;
  const purposes = typeOfRule(rule) === 'IA' ? [REGIONAL, OLD] : [slot.purpose];
  return purposes.map((purpose) => findProxySubnet(inputs, { ...slot, purpose })).find(Boolean);
}

/** Another project's network is in view only where its subnets were asked for too. */
function knowsSubnets(inputs: RuleInputs, { network, region }: ProxySlot): boolean {
  const { project } = partsOf(network);
  const isInView = !inputs.live || inputs.live.project === project || inputs.live.graph.get(network);
  const subnets = { project, collection: 'subnetworks', scope: `regions/${region}` };
  return Boolean(isInView) && !isUnread(inputs, subnets);
}

/** A file that holds a network is taken to hold all its subnets. */
function* proxyOnlySubnetExists({ resource, graph, inputs }: Subject): Findings {
  const slot = proxySlotOf(resource, graph);
  if (!slot) return;
  const { network, region, purpose } = slot;
  const subnet = proxySubnetOf(resource, inputs);
  const old = purpose === REGIONAL ? findProxySubnet(inputs, { ...slot, purpose: OLD }) : undefined;

  if (!subnet && !knowsSubnets(inputs, slot))
    yield warning(
      'not-checked',
      ['network'],
      `Not checked: whether network ${lastSegment(network)} has an active ${purpose} subnet in ${region}. Plumbline cannot list the subnets of project ${partsOf(network).project}.`,
      'Check that it has one. Without it, Google refuses the forwarding rule.',
    );
  else if (!subnet && graph.get(network))
    yield error(
      'proxy-only-subnet',
      ['network'],
      `Network ${lastSegment(network)} has no active ${purpose} subnet in ${region} for the proxies to run in.`,
      old
        ? `Migrate subnet ${nameOf(old)} from the purpose ${OLD} to ${purpose}.`
        : `Add a subnet in ${region} with the purpose ${purpose} and the role ACTIVE. A /23 is advised.`,
    );
  else if (subnet && isIpv6Rule(resource, graph) && subnet.stackType !== 'IPV4_IPV6')
    yield error(
      'proxy-only-subnet-dual-stack',
      ['network'],
      `An IPv6 rule needs a dual-stack proxy-only subnet, and ${nameOf(subnet)} is not one.`,
      'Set the stack type of that subnet to IPV4_IPV6.',
    );
}

function* proxyOnlySubnetIsUsable({ resource, inputs }: Subject): Findings {
  if (!isProxyOnly(resource)) return;
  if ((parseRange(resource.ipCidrRange)?.bits ?? 0) > LONGEST_PROXY_PREFIX)
    yield error(
      'proxy-only-subnet-size',
      ['ipCidrRange'],
      `A proxy-only subnet must be /${LONGEST_PROXY_PREFIX} or larger.`,
      'Use a larger range. A /23 is advised.',
    );
  const last = activeProxySubnets(inputs).get(slotOf(resource))?.at(-1);
  if (resource.role !== 'BACKUP' && last && last.selfLink !== resource.selfLink)
    yield error(
      'proxy-only-subnet-one-active',
      ['role'],
      `Subnet ${nameOf(last)} is the active one for this network, region and purpose.`,
      'Use that subnet, or give this one the role BACKUP.',
    );
}

export function* reservedAddressIsInItsSubnet({ resource, graph }: Subject): Findings {
  const subnet = graph.get(linkAt(resource, 'subnetwork'));
  if (subnet && resource.addressType === 'INTERNAL') yield* liesIn(subnet, resource.address, 'address');
}

export const NETWORK_RULES: Rule[] = [hasANetwork, hasASubnet, addressIsInTheSubnet, proxyOnlySubnetExists];

export const SUBNET_RULES: Rule[] = [proxyOnlySubnetIsUsable];
