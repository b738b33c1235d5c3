import { asString, asStrings } from '@/lib/model/json';
import { error, exclusive, removing, type Findings } from './finding';
import { parseIp } from './frontend/addressing';
import { parsePortRange } from './port-ranges';
import type { Rule, Subject } from './subject';
import { atRoot, isInUse, objectsIn, stringsIn } from './values';

const WITH_PORTS = ['tcp', 'udp', 'sctp', '6', '17', '132'];

function* allowsOrDenies({ resource }: Subject): Findings {
  const given = ['denied', 'allowed'].filter((key) => isInUse(resource[key]));
  if (given.length > 1) yield exclusive('firewall-one-action', [], given, 'Make one rule for each.');
  if (given.length === 0)
    yield error(
      'firewall-one-action',
      ['allowed'],
      'The rule neither allows nor denies anything.',
      'Give a protocol under allowed or denied.',
    );
}

function* tagsOrAccounts({ resource }: Subject): Findings {
  const given = [
    ['sourceServiceAccounts', 'targetServiceAccounts'],
    ['sourceTags', 'targetTags'],
  ].flatMap((keys) => keys.find((key) => isInUse(resource[key])) ?? []);
  if (given.length > 1)
    yield exclusive('firewall-tags-or-accounts', [], given, 'Choose VMs by tag or by service account.');
}

function* portsSuitTheProtocol({ resource }: Subject): Findings {
  for (const entry of ['allowed', 'denied'].flatMap((key) => objectsIn(atRoot(resource), key))) {
    const protocol = asString(entry.value.IPProtocol)?.toLowerCase();
    const ports = [...entry.path, 'ports'];
    if (protocol && !WITH_PORTS.includes(protocol) && isInUse(entry.value.ports))
      yield error(
        'firewall-ports',
        ports,
        'Only TCP, UDP and SCTP take ports.',
        'Remove the ports, or name one of those.',
        removing('Remove the ports', ports),
      );
    for (const { value, path } of stringsIn(entry, 'ports')) {
      const range = parsePortRange(value);
      if (range && (range.from > range.to || range.to > 65535))
        yield error(
          'firewall-ports',
          path,
          'A port can be at most 65535, and a range must go from low to high.',
          'Correct it.',
        );
    }
  }
}

function* oneIpVersion({ resource }: Subject): Findings {
  const ranges = [...asStrings(resource.sourceRanges), ...asStrings(resource.destinationRanges)];
  if (new Set(ranges.flatMap((range) => parseIp(range)?.kind() ?? [])).size > 1)
    yield error(
      'firewall-one-ip-version',
      [isInUse(resource.sourceRanges) ? 'sourceRanges' : 'destinationRanges'],
      'A firewall rule has IPv4 ranges or IPv6 ranges, not both.',
      'Make one rule for each version.',
    );
}

export const FIREWALL_RULES: Rule[] = [allowsOrDenies, tagsOrAccounts, portsSuitTheProtocol, oneIpVersion];
