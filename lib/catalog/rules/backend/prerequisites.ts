import { asList, asObject, asObjects, asString, asStrings, type JsonObject } from '@/lib/model/json';
import { lastSegment } from '@/lib/model/link';
import type { TypeCode } from '@/lib/model/load-balancer-types';
import { collectionOf, nameOf, type Resource } from '@/lib/model/resource';
import { listed, toNumber } from '../../values';
import { warning, type Findings } from '../finding';
import { linkAt, networkOf, rangeHolds } from '../frontend/addressing';
import { ALL_PORTS, holdsPort, parsePortRange } from '../port-ranges';
import { isOnly, perEstate, type Rule, type Subject } from '../subject';
import { groupBy } from '../values';
import { backendsOf, type Backend } from './groups';
import { CHECK_BLOCKS } from './health-checks';

/** Where Google's IPv4 health probes come from. */
export const probeRangesOf = (types: readonly TypeCode[]): string[] =>
  isOnly(types, 'EN') ? ['35.191.0.0/16', '209.85.204.0/22'] : ['35.191.0.0/16'];

const portNameOf = (service: Resource): string => asString(service.portName) || 'http';

const namedPort = (group: Resource | undefined, name: string): number | undefined =>
  toNumber(asObjects(group?.namedPorts).find((named) => named.name === name)?.port);

function* groupsDefineThePortName({ resource, graph, types }: Subject): Findings {
  if (isOnly(types, 'EN', 'IN')) return;
  const name = portNameOf(resource);
  for (const { group, kind, path } of backendsOf(resource, graph))
    if (kind === 'instanceGroup' && group && namedPort(group, name) === undefined)
      yield warning(
        'named-port-missing',
        [...path, 'group'],
        `Instance group ${nameOf(group)} has no port named ${name}, so requests may go to the wrong port.`,
        'Add that named port to the group, or set portName to one that it has.',
      );
}

const openingsByNetwork = perEstate(({ graph }) =>
  groupBy(
    graph.all('firewalls').filter((rule) => rule.disabled !== true && rule.direction !== 'EGRESS'),
    (rule) => linkAt(rule, 'network'),
  ),
);

/** The port that a check probes on a group, where that can be told. */
function probedPort(check: Resource, service: Resource, { group }: Backend): number | undefined {
  const type = asString(check.type) ?? '';
  const settings =
    collectionOf(check) === 'healthChecks' ? asObject(check[CHECK_BLOCKS.get(type) ?? '']) : check;
  if (settings.portSpecification === 'USE_SERVING_PORT')
    return namedPort(group, portNameOf(service)) ?? toNumber(group?.defaultPort);
  if (settings.portName && !settings.port) return namedPort(group, asString(settings.portName) ?? '');
  const secure = ['SSL', 'HTTPS', 'HTTP2'].includes(type) || collectionOf(check) === 'httpsHealthChecks';
  return toNumber(settings.port) ?? (secure ? 443 : 80);
}

function allowsPort({ IPProtocol, ports }: JsonObject, port: number | undefined): boolean {
  const ranges =
    asList(ports).length > 0 ? asList(ports).flatMap((range) => parsePortRange(range) ?? []) : [ALL_PORTS];
  return (
    ['tcp', '6', 'all'].includes(asString(IPProtocol)?.toLowerCase() ?? '') &&
    (!port || holdsPort(ranges, port))
  );
}

function* probesAreLetIn({ resource, graph, types, estate }: Subject): Findings {
  const check = graph.get(asStrings(resource.healthChecks)[0], resource);
  if (!estate.live || !check) return;
  for (const backend of backendsOf(resource, graph)) {
    const network =
      backend.group &&
      backend.kind !== 'hybrid' &&
      backend.kind !== 'regionalInternet' &&
      networkOf(backend.group, graph);
    // The firewall rules of a Shared VPC are in its host project, which is not in view.
    if (!network || !network.startsWith(`projects/${estate.live.project}/`)) continue;
    const port = probedPort(check, resource, backend);
    const sources = (openingsByNetwork(estate).get(network) ?? [])
      .filter((rule) => asObjects(rule.allowed).some((allowed) => allowsPort(allowed, port)))
      .flatMap((rule) => asStrings(rule.sourceRanges));
    const closed = probeRangesOf(types).filter(
      (range) => !sources.some((source) => rangeHolds(source, range)),
    );
    if (closed.length === 0) continue;
    yield warning(
      'health-probe-firewall',
      ['healthChecks'],
      `No firewall rule of network ${lastSegment(network)} lets Google's health probes in${port ? ` on port ${port}` : ''}, so the backends may never become healthy.`,
      `Allow TCP from ${listed(closed, 'and')}, unless a firewall policy already does.`,
    );
    return;
  }
}

export const PREREQUISITE_RULES: Rule[] = [groupsDefineThePortName, probesAreLetIn];
