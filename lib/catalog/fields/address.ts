import { asString } from '@/lib/model/json';
import type { Condition } from '../condition';
import type { Fields } from '../field';
import {
  choice,
  field,
  hidden,
  integer,
  oneOf,
  output,
  OUTSIDE_LINK,
  reference,
  text,
  TEXTS,
  unspecified,
} from './build';
import { DESCRIPTION, IDENTITY, IP_VERSION, LABELS } from './common';
import { allOf, anyOf, is, isNot, isSet, isUnset, needs } from './conditions';

const USE_PREMIUM = { fix: 'Set networkTier to PREMIUM.' };

const STANDARD_TIER: Condition[] = [
  needs({ level: ['regional'] }, 'A global address takes only the Premium tier.', USE_PREMIUM),
  needs(isNot('addressType', 'INTERNAL'), 'An internal address takes only the Premium tier.', USE_PREMIUM),
];

const INTERNAL_ONLY = needs(is('addressType', 'INTERNAL'), 'Only an internal address takes this.', {
  fix: 'Remove it, or set addressType to INTERNAL.',
});

const GLOBAL_ONLY = needs({ level: ['global'] }, 'Only a global address takes this.');
const REGIONAL_ONLY = needs({ level: ['regional'] }, 'Only a regional address takes this.');

export const ADDRESS: Fields = {
  ...IDENTITY,
  address: field('IP address', 'Left empty, Google picks a free one.', text({ format: 'ip' }), {
    common: true,
    serverChosen: true,
    required: [
      { level: ['global'] },
      is('addressType', 'INTERNAL'),
      is('purpose', 'PRIVATE_SERVICE_CONNECT'),
    ],
  }),
  addressType: {
    label: 'Address type',
    help: 'Whether the address is public, or inside a VPC network.',
    type: oneOf(
      choice('EXTERNAL', 'External'),
      choice('INTERNAL', 'Internal'),
      unspecified('UNSPECIFIED_TYPE'),
    ),
    common: true,
    default: 'EXTERNAL',
  },
  ipVersion: field('IP version', 'Which kind of address to reserve.', IP_VERSION, {
    common: true,
    default: (address) => (asString(address.address)?.includes(':') ? 'IPV6' : 'IPV4'),
    unsentWhen: allOf(isSet('address'), isUnset('ipCollection')),
  }),
  networkTier: {
    label: 'Network tier',
    help: 'It must be the tier of the forwarding rules that use the address.',
    type: oneOf(
      choice('PREMIUM', 'Premium'),
      choice('STANDARD', 'Standard', ...STANDARD_TIER),
      hidden('FIXED_STANDARD', 'Fixed Standard', ...STANDARD_TIER),
      hidden('STANDARD_OVERRIDES_FIXED_STANDARD', 'Standard, over Fixed Standard', ...STANDARD_TIER),
    ),
    common: true,
    default: 'PREMIUM',
    unsentWhen: is('addressType', 'INTERNAL'),
  },
  purpose: {
    label: 'Purpose',
    help: 'What the address is for. Several internal forwarding rules can use a shared one.',
    type: oneOf(
      choice('GCE_ENDPOINT', 'One load balancer or VM'),
      choice('SHARED_LOADBALANCER_VIP', 'Shared by forwarding rules', INTERNAL_ONLY, REGIONAL_ONLY),
      hidden('DNS_RESOLVER', 'DNS resolver', INTERNAL_ONLY, REGIONAL_ONLY),
      hidden('IPSEC_INTERCONNECT', 'VPN over Interconnect', INTERNAL_ONLY, REGIONAL_ONLY),
      hidden('NAT_AUTO', 'Cloud NAT'),
      hidden('PRIVATE_SERVICE_CONNECT', 'Private Service Connect', INTERNAL_ONLY, GLOBAL_ONLY),
      hidden('SERVERLESS', 'Serverless', INTERNAL_ONLY),
      hidden('VPC_PEERING', 'VPC peering', INTERNAL_ONLY, GLOBAL_ONLY),
    ),
    default: (address) => (address.addressType === 'INTERNAL' ? 'GCE_ENDPOINT' : undefined),
    alsoFilledAs: ['GCE_ENDPOINT'],
    unsentWhen: allOf(isNot('addressType', 'INTERNAL'), is('purpose', 'GCE_ENDPOINT')),
  },
  subnetwork: field('Subnet', 'The subnet that the address comes from.', reference('subnetworks'), {
    common: true,
    serverChosen: true,
    when: [
      needs(
        anyOf(is('addressType', 'INTERNAL'), allOf({ level: ['regional'] }, is('ipVersion', 'IPV6'))),
        'Only internal addresses and regional IPv6 ones come from a subnet.',
      ),
      needs({ level: ['regional'] }, 'A global address comes from no subnet.'),
    ],
  }),
  network: {
    label: 'Network',
    help: 'For a range that belongs to a whole network, as with peering.',
    type: reference('networks'),
    serverChosen: true,
    when: [
      INTERNAL_ONLY,
      needs(
        anyOf({ level: ['global'] }, is('purpose', 'IPSEC_INTERCONNECT')),
        'A regional address comes from a subnet, and takes no network.',
        { fix: 'Remove network, and name the subnet.' },
      ),
    ],
    required: [{ level: ['global'] }, is('addressType', 'INTERNAL')],
  },
  prefixLength: field('Prefix length', 'Reserves a range instead of one address.', integer(0, 128), {
    serverChosen: true,
    when: [
      needs(
        anyOf(is('addressType', 'INTERNAL'), is('ipVersion', 'IPV6'), isSet('ipCollection')),
        'An external IPv4 address is a single address.',
      ),
    ],
    required: [isSet('purpose'), is('purpose', 'VPC_PEERING'), isUnset('ipCollection')],
  }),
  ipv6EndpointType: {
    label: 'IPv6 use',
    help: 'What an external IPv6 address will be attached to.',
    type: oneOf(choice('NETLB', 'A load balancer'), choice('VM', 'A VM')),
    when: [needs(is('ipVersion', 'IPV6'), 'Only an IPv6 address takes this.')],
  },
  ipCollection: {
    label: 'IP collection',
    help: 'A public delegated prefix or internal range that the address comes from.',
    type: OUTSIDE_LINK,
  },
  description: DESCRIPTION,
  ...LABELS,
  status: output('Status'),
  users: output('Used by', TEXTS),
};
