import { asString } from '@/lib/model/json';
import { schemeOf } from '@/lib/model/load-balancer-types';
import type { Resource } from '@/lib/model/resource';
import type { Condition } from '../condition';
import type { Fields } from '../field';
import {
  choice,
  CIDR,
  DECIMAL_PERCENT,
  field,
  flag,
  hidden,
  list,
  NAME,
  object,
  oneOf,
  output,
  OUTSIDE_LINK,
  reference,
  setOf,
  TEXT,
  text,
  TEXTS,
  unspecified,
} from './build';
import { DESCRIPTION, IDENTITY, isGlobal, LABELS, METADATA_FILTERS, MIGRATION_STATE, SCHEME } from './common';
import {
  advisedOnlyIf,
  allOf,
  anyOf,
  INTERNAL,
  is,
  isSet,
  isUnset,
  MESH_ONLY,
  needs,
  notOn,
  onlyOn,
  PASSTHROUGH,
  refusing,
  typesBut,
  unusedOn,
  usedOnlyIf,
} from './conditions';

const EXTERNAL_SCHEMES = ['EXTERNAL', 'EXTERNAL_MANAGED'];

/** Only a global rule changes scheme in place, and only between the classic and the managed one. */
const schemeUpdate = (current: Resource, next = current): string =>
  isGlobal(current) && [current, next].every((rule) => EXTERNAL_SCHEMES.includes(schemeOf(rule)))
    ? 'patch'
    : 'immutable';

const STANDARD_TIER: Condition[] = [
  needs({ level: ['regional'] }, 'A global forwarding rule takes only the Premium tier.', {
    fix: 'Set networkTier to PREMIUM. The Standard tier needs a regional forwarding rule, on a regional external or a classic load balancer.',
  }),
  needs({ types: typesBut(...INTERNAL) }, 'An internal load balancer takes only the Premium tier.', {
    fix: 'Set networkTier to PREMIUM.',
  }),
];

const PREMIUM_TIER = needs(
  anyOf({ level: ['global'] }, { types: typesBut('CA', 'CP') }),
  'A regional forwarding rule of a classic load balancer takes only the Standard tier.',
  { fix: 'Set networkTier to STANDARD, or make the rule global to use the Premium tier.' },
);

const PROTOCOL_FORWARDING = needs(
  { types: [] },
  'This protocol is for protocol forwarding only. No load balancer supports it.',
);
const PSC_ONLY = usedOnlyIf({ types: [] }, 'Only Private Service Connect endpoints use this.');
const NOT_L3 = needs(
  { value: 'IPProtocol', notIn: ['L3_DEFAULT'] },
  'A rule for every protocol takes all ports.',
  {
    reportedByRule: true,
  },
);
const GLOBAL_EXTERNAL_NETWORK = unusedOn('GA', 'CA', 'GP', 'CP');
const BUCKET_MIGRATION = [
  onlyOn('CA', 'GA'),
  needs({ level: ['global'] }, 'Only a global rule can be migrated.'),
];

export const FORWARDING_RULE: Fields = {
  ...IDENTITY,
  IPAddress: {
    label: 'IP address',
    help: 'A reserved address, or an IP. Left empty, Google picks one that lasts only as long as this rule.',
    type: text({ format: 'ip', orReferenceTo: 'addresses' }),
    common: true,
    serverChosen: true,
  },
  ipVersion: {
    label: 'IP version',
    help: 'Which kind of address clients connect to.',
    type: oneOf(
      choice('IPV4', 'IPv4'),
      choice(
        'IPV6',
        'IPv6',
        notOn('TP'),
        needs(
          anyOf({ level: ['global'] }, { types: typesBut('CA', 'CP') }),
          'A classic load balancer in the Standard tier is IPv4 only.',
        ),
        advisedOnlyIf({ types: typesBut('SM') }, 'Google doesn’t say whether a mesh takes IPv6 rules.'),
      ),
      unspecified('UNSPECIFIED_VERSION'),
    ),
    default: (rule) => (/^[\da-f]*:[\da-f:/]+$/i.test(asString(rule.IPAddress) ?? '') ? 'IPV6' : 'IPV4'),
    // Only an address from the user's own prefix is taken together with its version.
    unsentWhen: allOf(isSet('IPAddress'), isUnset('ipCollection')),
  },
  IPProtocol: {
    label: 'Protocol',
    help: 'The IP protocol that this rule accepts.',
    type: oneOf(
      choice('TCP', 'TCP'),
      choice('UDP', 'UDP', onlyOn(...PASSTHROUGH)),
      choice('L3_DEFAULT', 'Every protocol', onlyOn('EN', 'IN')),
      ...['ESP', 'AH', 'SCTP', 'ICMP'].map((protocol) => hidden(protocol, protocol, PROTOCOL_FORWARDING)),
    ),
    default: 'TCP',
  },
  portRange: {
    label: 'Port',
    help: 'One port, such as 443. External passthrough load balancers also take a range, such as 8000-8010.',
    type: text({ format: 'portRange' }),
    common: true,
    when: [
      NOT_L3,
      needs(
        { types: typesBut('IN') },
        'Google’s guides disagree on whether an internal passthrough rule takes a range.',
        {
          otherwise: 'unused',
          fix: 'List up to five ports, or accept all ports.',
        },
      ),
    ],
    default: (rule) => (asString(rule.target)?.includes('/targetPools/') ? '1-65535' : undefined),
    alsoFilledAs: ['1-65535'],
  },
  ports: field('Ports', 'Up to five ports, such as 80, 443.', setOf(text({ format: 'port' }), 5), {
    common: true,
    when: [refusing(onlyOn('EN', 'IN')), NOT_L3],
  }),
  allPorts: flag('All ports', 'Accepts traffic on every port, and packet fragments that have no port.', {
    common: true,
    when: [refusing(onlyOn('EN', 'IN'))],
  }),
  networkTier: {
    label: 'Network tier',
    help: 'Premium carries traffic on Google’s network from the edge nearest the client. Standard costs less and uses the internet as far as the region.',
    type: oneOf(
      choice('PREMIUM', 'Premium', PREMIUM_TIER),
      choice('STANDARD', 'Standard', ...STANDARD_TIER),
      hidden('FIXED_STANDARD', 'Fixed Standard', ...STANDARD_TIER),
      hidden('STANDARD_OVERRIDES_FIXED_STANDARD', 'Standard, over Fixed Standard', ...STANDARD_TIER),
    ),
    common: true,
    default: 'PREMIUM',
    required: [{ level: ['regional'] }, { types: ['CA', 'CP'] }],
    unsentWhen: is('loadBalancingScheme', 'INTERNAL_SELF_MANAGED'),
  },
  loadBalancingScheme: {
    label: 'Scheme',
    help: 'With the scope and the target, this decides the type of load balancer.',
    type: SCHEME,
    default: 'EXTERNAL',
    update: schemeUpdate,
  },
  target: {
    label: 'Target',
    help: 'The proxy or target pool that gets the traffic.',
    type: {
      kind: 'reference',
      to: [
        'targetHttpProxies',
        'targetHttpsProxies',
        'targetTcpProxies',
        'targetSslProxies',
        'targetGrpcProxies',
        'targetPools',
      ],
      also: /^(all-apis|vpc-sc)$|\/(targetInstances|targetVpnGateways|serviceAttachments)\//,
    },
    when: [{ ...refusing(notOn('EN', 'IN')), reportedByRule: true }],
    update: 'setTarget',
  },
  backendService: {
    label: 'Backend service',
    help: 'The service that gets the traffic, with no proxy between.',
    type: reference('backendServices'),
    when: [{ ...refusing(onlyOn('EN', 'IN')), reportedByRule: true }],
  },
  network: field('Network', 'The VPC network that the load balancer is in.', reference('networks'), {
    common: true,
    serverChosen: true,
    when: [GLOBAL_EXTERNAL_NETWORK],
  }),
  subnetwork: {
    label: 'Subnet',
    help: 'Where the address comes from. It is never the proxy-only subnet.',
    type: reference('subnetworks'),
    common: true,
    serverChosen: true,
    when: [GLOBAL_EXTERNAL_NETWORK],
  },
  allowGlobalAccess: flag(
    'Global access',
    'Without this, only clients in the rule’s own region can connect.',
    {
      common: true,
      when: [
        onlyOn(...INTERNAL),
        usedOnlyIf(
          { types: typesBut('XA', 'XP') },
          'A cross-region load balancer is always reachable from every region.',
        ),
      ],
      update: (rule) => (schemeOf(rule) === 'INTERNAL' ? 'patch' : 'immutable'),
    },
  ),
  sourceIpRanges: {
    label: 'Source IP ranges',
    help: 'Steers traffic from these ranges away from the parent rule on the same address and ports.',
    type: setOf(CIDR, 64),
    when: [refusing(onlyOn('EN'))],
  },
  serviceLabel: {
    label: 'DNS label',
    help: 'The first label of an internal DNS name that Google makes for the rule.',
    type: NAME,
    when: [onlyOn(...INTERNAL)],
  },
  isMirroringCollector: flag(
    'Collect mirrored packets',
    'Lets Packet Mirroring send its copies to this load balancer.',
    { when: [onlyOn('IN')] },
  ),
  metadataFilters: {
    label: 'Metadata filters',
    help: 'Only mesh clients whose metadata matches get this configuration.',
    type: METADATA_FILTERS,
    when: [MESH_ONLY],
  },
  serviceDirectoryRegistrations: {
    label: 'Service Directory',
    help: 'Registers the rule as an endpoint of a service.',
    type: list(
      object({
        namespace: field('Namespace', 'The namespace to register in.', TEXT, { serverChosen: true }),
        service: field('Service', 'The service to register under.', TEXT),
        serviceDirectoryRegion: field('Region', 'For a global rule, the region to register in.', TEXT, {
          serverChosen: true,
        }),
      }),
      'ordered',
      1,
    ),
    serverChosen: true,
  },
  ipCollection: {
    label: 'IP collection',
    help: 'A public delegated prefix of yours that the address comes from.',
    type: OUTSIDE_LINK,
    when: [onlyOn('EN', 'IN')],
  },
  externalManagedBackendBucketMigrationState: {
    label: 'Bucket migration',
    help: 'How far the backend buckets have moved from the classic to the global external type.',
    type: MIGRATION_STATE,
    when: BUCKET_MIGRATION,
    update: 'patch',
  },
  externalManagedBackendBucketMigrationTestingPercentage: {
    label: 'Bucket traffic migrated',
    help: 'The share of requests for buckets that the global external type serves.',
    type: DECIMAL_PERCENT,
    when: [
      ...BUCKET_MIGRATION,
      needs(
        allOf(
          { value: 'externalManagedBackendBucketMigrationState', isSet: true },
          is('externalManagedBackendBucketMigrationState', 'TEST_BY_PERCENTAGE'),
        ),
        'A share applies only while testing with a share of traffic.',
      ),
    ],
    update: 'patch',
  },
  allowPscGlobalAccess: flag('Global access to the endpoint', 'For a Private Service Connect endpoint.', {
    when: [PSC_ONLY],
    update: 'patch',
  }),
  noAutomateDnsZone: flag('No automatic DNS zone', 'For a Private Service Connect endpoint.', {
    when: [PSC_ONLY],
  }),
  description: DESCRIPTION,
  ...LABELS,
  serviceName: output('Internal DNS name'),
  baseForwardingRule: output('Parent rule'),
  attachedExtensions: output('Extensions', TEXTS),
  pscConnectionId: output('Connection ID'),
  pscConnectionStatus: output('Connection status'),
};
