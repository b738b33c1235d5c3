import type { Field, Fields } from '../field';
import { isBlank } from '../values';
import {
  block,
  choice,
  CIDR,
  COUNT,
  field,
  flag,
  hidden,
  integer,
  keyedBy,
  matching,
  NAME,
  object,
  oneOf,
  output,
  OUTSIDE_LINK,
  PORT,
  reference,
  setOf,
  TEXT,
  text,
  TEXTS,
} from './build';
import { DESCRIPTION, IDENTITY, PARAMS } from './common';
import { is, isSet, needs, refusing } from './conditions';

// A load balancer owns none of these. They have the fields that a diff and a prerequisite need.

export const INSTANCE_GROUP: Fields = {
  ...IDENTITY,
  // One name may stand for several ports, so the name is no key.
  namedPorts: {
    label: 'Named ports',
    help: 'Names by which backend services find the port to send traffic to.',
    type: setOf(
      object({
        name: field('Name', 'Such as http.', NAME, { required: true }),
        port: field('Port', 'The port number.', PORT, { required: true }),
      }),
    ),
    update: 'setNamedPorts',
  },
  network: field('Network', 'The network of its VMs.', reference('networks'), {
    serverChosen: true,
  }),
  description: DESCRIPTION,
  subnetwork: output('Subnet', reference('subnetworks')),
  size: output('Instances', COUNT),
};

export const NETWORK: Fields = {
  ...IDENTITY,
  autoCreateSubnetworks: field('Automatic subnets', 'Whether Google makes a subnet in each region.', {
    kind: 'boolean',
  }),
  description: DESCRIPTION,
  subnetworks: output('Subnets', TEXTS),
  peerings: output('Peerings', TEXTS),
};

export const SUBNETWORK: Fields = {
  ...IDENTITY,
  network: field('Network', 'The network that it is part of.', reference('networks'), {
    update: 'immutable',
  }),
  ipCidrRange: field('Range', 'A proxy-only subnet needs /26 or larger.', CIDR, {
    common: true,
    serverChosen: true,
    update: 'expandIpCidrRange',
  }),
  purpose: {
    label: 'Purpose',
    help: 'A proxy-only subnet gives addresses to the proxies of Envoy-based load balancers.',
    type: oneOf(
      choice('PRIVATE', 'VMs and frontends'),
      choice('REGIONAL_MANAGED_PROXY', 'Proxies of regional load balancers'),
      choice('GLOBAL_MANAGED_PROXY', 'Proxies of cross-region load balancers'),
      hidden('INTERNAL_HTTPS_LOAD_BALANCER', 'Proxies of internal Application load balancers'),
      hidden('PRIVATE_RFC_1918', 'VMs and frontends'),
      hidden('PRIVATE_SERVICE_CONNECT', 'Private Service Connect'),
      hidden('PRIVATE_NAT', 'Private NAT'),
      hidden('PEER_MIGRATION', 'Migration from peering'),
    ),
    common: true,
    default: 'PRIVATE',
  },
  role: {
    label: 'Role',
    help: 'Of the proxy-only subnets of a region, one is active.',
    type: oneOf(choice('ACTIVE', 'Active'), choice('BACKUP', 'Backup')),
    common: true,
  },
  stackType: {
    label: 'IP versions',
    help: 'An IPv6 frontend needs both.',
    type: oneOf(
      choice('IPV4_ONLY', 'IPv4'),
      choice('IPV4_IPV6', 'IPv4 and IPv6'),
      choice('IPV6_ONLY', 'IPv6'),
    ),
    default: 'IPV4_ONLY',
  },
  ipv6AccessType: {
    label: 'IPv6 reach',
    help: 'Whether its IPv6 range is public.',
    type: oneOf(choice('EXTERNAL', 'External'), choice('INTERNAL', 'Internal')),
  },
  secondaryIpRanges: {
    label: 'Secondary ranges',
    help: 'Ranges for alias addresses, such as those of pods.',
    type: keyedBy('rangeName', {
      rangeName: field('Name', 'What VMs call the range.', NAME),
      ipCidrRange: field('Range', 'Its addresses.', CIDR, { serverChosen: true }),
      reservedInternalRange: field('Reserved range', 'An internal range that it comes from.', OUTSIDE_LINK),
    }),
  },
  reservedInternalRange: field('Reserved range', 'An internal range that it comes from.', OUTSIDE_LINK),
  privateIpGoogleAccess: flag('Private Google Access', 'VMs with no public address can reach Google’s APIs.'),
  privateIpv6GoogleAccess: field('Private Google Access over IPv6', 'The same, for IPv6.', TEXT, {
    default: 'DISABLE_GOOGLE_ACCESS',
  }),
  allowSubnetCidrRoutesOverlap: flag(
    'Allow overlapping routes',
    'Its range may overlap routes from outside.',
  ),
  enableFlowLogs: flag('Flow logs', 'The same switch as under “Flow logging”.', { serverChosen: true }),
  logConfig: block('Flow logging', 'Records samples of its traffic.', {
    enable: flag('Log flows', 'Writes them to Cloud Logging.'),
    aggregationInterval: field('Interval', 'How long one entry covers.', TEXT, { default: 'INTERVAL_5_SEC' }),
    flowSampling: field('Sample', 'The share of flows that is logged.', { kind: 'float' }, { default: 0.5 }),
    metadata: field('Metadata', 'What entries say about the two ends.', TEXT, { serverChosen: true }),
    metadataFields: field('Metadata fields', 'For a list of your own.', TEXTS),
    filterExpr: field('Filter', 'Which flows to log.', TEXT, { default: 'true' }),
  }),
  internalIpv6Prefix: field('Internal IPv6 range', 'Usually chosen by Google.', TEXT, { serverChosen: true }),
  externalIpv6Prefix: field('External IPv6 range', 'Usually chosen by Google.', TEXT, { serverChosen: true }),
  description: DESCRIPTION,
  params: PARAMS,
  gatewayAddress: output('Gateway'),
  state: output('State'),
  ipv6CidrRange: output('IPv6 range'),
  ipv6GceEndpoint: output('IPv6 endpoints'),
  systemReservedExternalIpv6Ranges: output('Reserved external IPv6 ranges', TEXTS),
  systemReservedInternalIpv6Ranges: output('Reserved internal IPv6 ranges', TEXTS),
  utilizationDetails: output('Addresses in use', object({})),
};

// Unlike a forwarding rule, a firewall rule takes port 0.
const PORTS = matching(/^\d{1,5}(-\d{1,5})?$/, 'a port or a range, such as 80 or 8000-8010');

const traffic = (label: string, help: string): Field => ({
  label,
  help,
  type: setOf(
    object({
      IPProtocol: {
        label: 'Protocol',
        help: 'Such as tcp, udp, icmp or all, or a protocol’s number.',
        type: text({ ignoresCase: true }),
        required: true,
      },
      ports: field('Ports', 'Ports or ranges. Left empty, all of them.', setOf(PORTS), { common: true }),
    }),
  ),
  common: true,
});

const INGRESS_ONLY = refusing(
  needs(is('direction', 'INGRESS'), 'Only a rule for incoming traffic takes this.'),
);

export const FIREWALL: Fields = {
  ...IDENTITY,
  network: field('Network', 'Left empty, the network named default.', reference('networks'), {
    common: true,
    serverChosen: true,
    update: 'immutable',
  }),
  direction: {
    label: 'Direction',
    help: 'Into the VMs, or out of them.',
    type: oneOf(choice('INGRESS', 'Incoming'), choice('EGRESS', 'Outgoing')),
    default: 'INGRESS',
    update: 'immutable',
  },
  allowed: traffic('Allow', 'The traffic to let through.'),
  denied: { ...traffic('Deny', 'The traffic to stop.'), common: false },
  sourceRanges: {
    label: 'Source ranges',
    help: 'With no source at all, the rule covers the whole internet.',
    type: setOf(CIDR),
    common: true,
    default: (rule) =>
      rule.direction !== 'EGRESS' && isBlank(rule.sourceTags) && isBlank(rule.sourceServiceAccounts)
        ? ['0.0.0.0/0']
        : undefined,
  },
  sourceTags: field('Source tags', 'Network tags of the senders.', setOf(NAME), {
    when: [INGRESS_ONLY],
  }),
  sourceServiceAccounts: field('Source service accounts', 'Service accounts of the senders.', setOf(TEXT), {
    when: [INGRESS_ONLY],
  }),
  targetTags: {
    label: 'Target tags',
    help: 'With no target at all, the rule covers every VM in the network.',
    type: setOf(NAME),
    common: true,
  },
  targetServiceAccounts: {
    label: 'Target service accounts',
    help: 'Service accounts of the VMs that the rule covers.',
    type: setOf(TEXT),
  },
  destinationRanges: field('Destination ranges', 'Limits the rule by where traffic is going.', setOf(CIDR), {
    default: (rule) => (rule.direction === 'EGRESS' ? ['0.0.0.0/0'] : undefined),
  }),
  priority: field('Priority', 'The lowest number wins.', integer(0, 65535), {
    default: 1000,
  }),
  disabled: flag('Disabled', 'Keeps the rule without enforcing it.'),
  logConfig: {
    label: 'Logging',
    help: 'Records the connections that the rule decides.',
    type: object({
      enable: flag('Log connections', 'Writes them to Cloud Logging.'),
      metadata: {
        label: 'Metadata',
        help: 'Whether entries describe the VMs and networks involved.',
        type: oneOf(choice('INCLUDE_ALL_METADATA', 'Include'), choice('EXCLUDE_ALL_METADATA', 'Leave out')),
        default: 'INCLUDE_ALL_METADATA',
        when: [needs(isSet('enable'), 'Logging is off.')],
      },
    }),
  },
  description: DESCRIPTION,
  params: PARAMS,
  enableLogging: output('Logging on', { kind: 'boolean' }),
};
