import { asString } from '@/lib/model/json';
import { typeOfRule } from '@/lib/model/load-balancer-types';
import { identityOf } from '@/lib/model/resource';
import { INTERNAL, typesBut } from '../../fields/conditions';
import { error, exclusive, setTo, warning, type Finding, type Findings } from '../finding';
import { describeType, isOnly, isStandardClassic, isUnread, type Rule, type Subject } from '../subject';
import { isIpv6Rule, isPrivateIp, mayBeReadBack, parseIp, rangeHolds } from './addressing';

const MESH_RANGES = ['0.0.0.0', '127.0.0.1', '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'];

function* typeTakesIpv6({ resource, graph }: Subject): Findings {
  const type = typeOfRule(resource);
  if (!type || !isIpv6Rule(resource, graph)) return;
  const path = [resource.ipVersion === 'IPV6' ? 'ipVersion' : 'IPAddress'];
  if (type === 'TP')
    yield error(
      'ipv4-only',
      path,
      'A target pool is IPv4 only.',
      'Use IPv4, or a backend service in place of the pool.',
    );
  else if (isStandardClassic({ rule: resource, type }))
    yield error(
      'ipv4-only',
      path,
      'A classic load balancer in the Standard tier is IPv4 only.',
      'Use IPv4, or a global rule in the Premium tier.',
    ).against(['networkTier']);
  else if (isOnly([type], 'RA', 'IA', 'XA', 'RP', 'IP', 'XP'))
    yield warning(
      'ipv6-preview',
      path,
      `An IPv6 frontend on ${describeType(type)} is in Preview.`,
      'Check that the project can use it, or use IPv4.',
    );
}

function* literalHasTheVersion({ resource }: Subject): Findings {
  const version = parseIp(resource.IPAddress)?.kind().toUpperCase();
  if (
    version &&
    (resource.ipVersion === 'IPV4' || resource.ipVersion === 'IPV6') &&
    resource.ipVersion !== version
  )
    yield error(
      'address-version',
      ['ipVersion'],
      `The rule is ${resource.ipVersion}, but ${resource.IPAddress} is an ${version} address.`,
      'Use an address of that version, or change the version.',
      setTo(['ipVersion'], version),
    ).against(['IPAddress']);
}

/** The console never sends the pair, but a file may go to a tool that does. */
function* versionOrAddress(subject: Subject): Findings {
  const { resource, level, inputs } = subject;
  const hasBoth = resource.IPAddress && (resource.ipVersion === 'IPV4' || resource.ipVersion === 'IPV6');
  if (!hasBoth || level !== 'global' || inputs.live || mayBeReadBack(subject, 'IPAddress')) return;
  yield exclusive(
    'version-or-address',
    [],
    ['ipVersion', 'IPAddress'],
    'Remove ipVersion: the address has its own.',
  );
}

function* literalHasTheForm({ resource, types }: Subject): Findings {
  const ip = parseIp(resource.IPAddress);
  if (!ip || resource.ipCollection || types.length === 0 || types.includes('SM')) return;
  const length = asString(resource.IPAddress)?.split('/').at(1);
  const refuse = (message: string, meant: string): Finding =>
    error('address-form', ['IPAddress'], message, `Write ${meant}.`, setTo(['IPAddress'], meant));
  if (ip.kind() === 'ipv4' && length)
    yield refuse('An IPv4 frontend has one address, with no prefix length.', `${ip}`);
  if (ip.kind() === 'ipv6' && length !== '96' && isOnly(types, 'RA', 'RP'))
    yield refuse('The IPv6 address of a regional external proxy is written as a /96 range.', `${ip}/96`);
}

function* literalSuitsTheReach(subject: Subject): Findings {
  const { resource, graph, types, inputs } = subject;
  const { IPAddress: ip } = resource;
  if (parseIp(ip)?.kind() !== 'ipv4' || graph.addressOf(resource)) return;
  const suits = isPrivateIp(ip)
    ? !isOnly(types, ...typesBut(...INTERNAL, 'SM'))
    : !isOnly(types, ...INTERNAL);
  if (suits || mayBeReadBack(subject, 'IPAddress')) return;
  // The IP may be that of an address or a rule that could not be read.
  const { project } = identityOf(resource);
  if (['addresses', 'forwardingRules'].some((collection) => isUnread(inputs, { project, collection })))
    return;
  yield isPrivateIp(ip)
    ? error(
        'address-type',
        ['IPAddress'],
        `${ip} is a private address, and this load balancer is external.`,
        'Use a reserved external address, or an internal load balancer.',
      )
    : error(
        'address-not-private',
        ['IPAddress'],
        `Google takes an internal rule's IP as a literal only from the RFC 1918 ranges, and ${ip} is outside them.`,
        'Reserve it as an internal address, and name that address here.',
      );
}

function* meshAddressIsPrivate({ resource, graph }: Subject): Findings {
  if (typeOfRule(resource) !== 'SM') return;
  const path = ['IPAddress'];
  const written = asString(resource.IPAddress);
  if (graph.get(asString(resource.target), resource)?.validateForProxyless === true) {
    if (written !== '0.0.0.0')
      yield error(
        'proxyless-address',
        path,
        'Proxyless gRPC clients find a service by name, so the address must be 0.0.0.0.',
        'Use 0.0.0.0.',
        setTo(path, '0.0.0.0'),
      );
  } else if (
    written &&
    parseIp(written)?.kind() !== 'ipv6' &&
    !MESH_RANGES.some((range) => rangeHolds(range, written))
  )
    yield error(
      'mesh-address',
      path,
      'A service mesh rule takes a literal address: 0.0.0.0, 127.0.0.1 or a private (RFC 1918) one.',
      'Use one of those. 0.0.0.0 matches any address.',
      setTo(path, '0.0.0.0'),
    );
}

function* namedAddressExists({ resource, graph, inputs }: Subject): Findings {
  const written = asString(resource.IPAddress) ?? '';
  const isKnown =
    inputs.live && !isUnread(inputs, { ...identityOf(resource), collection: 'addresses', name: written });
  if (isKnown && /^[a-z][-a-z0-9]*$/.test(written) && !graph.addressOf(resource))
    yield error(
      'missing-resource',
      ['IPAddress'],
      `There is no address called ${written} in the scope of this rule.`,
      'Choose an address that exists, or reserve one.',
    );
}

function* tierIsStated({ resource, graph }: Subject): Findings {
  const type = typeOfRule(resource);
  if (!type || type === 'SM' || resource.networkTier) return;
  yield warning(
    'network-tier-unset',
    ['networkTier'],
    "The rule names no network tier. Plumbline always sends one, but other tools leave it to the project's default, which may be Standard.",
    'Set networkTier.',
    setTo(['networkTier'], asString(graph.addressOf(resource)?.networkTier) ?? 'PREMIUM'),
  );
}

export const ADDRESS_RULES: Rule[] = [
  tierIsStated,
  typeTakesIpv6,
  literalHasTheVersion,
  versionOrAddress,
  literalHasTheForm,
  literalSuitsTheReach,
  meshAddressIsPrivate,
  namedAddressExists,
];
