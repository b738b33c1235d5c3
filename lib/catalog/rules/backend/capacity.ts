import { asString } from '@/lib/model/json';
import { lastSegment, type Link } from '@/lib/model/link';
import { nameOf, type Resource } from '@/lib/model/resource';
import { listed, toNumber } from '../../values';
import type { BackendKind } from '../../situation';
import { error, setTo, warning, type Findings } from '../finding';
import { isOnly, perEstate, type Rule, type Subject } from '../subject';
import { isInUse } from '../values';
import { backendsOf, type Backend } from './groups';

const MAX_GROUPS = 50;

/** The group-wide target of each mode that needs one. `PerInstance` and `PerEndpoint` forms follow its name. */
const TARGET_BY_MODE = new Map([
  ['RATE', 'maxRate'],
  ['CONNECTION', 'maxConnections'],
  ['IN_FLIGHT', 'maxInFlightRequests'],
]);

const WITH_CAPACITY: (BackendKind | undefined)[] = ['instanceGroup', 'zonal', 'hybrid', undefined];

const backendsWithCapacity = ({ resource, graph, types }: Subject): Backend[] =>
  isOnly(types, 'EN', 'IN')
    ? []
    : backendsOf(resource, graph).filter(({ kind }) => WITH_CAPACITY.includes(kind));

function* modeHasOneTarget(subject: Subject): Findings {
  for (const { value, path, link, kind } of backendsWithCapacity(subject)) {
    const mode = asString(value.balancingMode) ?? '';
    const each = kind === 'instanceGroup' ? 'PerInstance' : 'PerEndpoint';
    for (const [targetMode, whole] of TARGET_BY_MODE) {
      // Google takes a target of 0 as no target.
      const given = [whole, `${whole}PerInstance`, `${whole}PerEndpoint`].filter((key) =>
        isInUse(value[key]),
      );
      const regional = kind === 'instanceGroup' && link?.includes('/regions/');
      if (given.length === 0 && mode === targetMode)
        yield error(
          'capacity-needed',
          [...path, 'balancingMode'],
          `${mode} needs a target capacity above 0.`,
          `Set ${regional ? whole + each : `${whole + each} or ${whole}`}.`,
        );
      else if (regional && given.includes(whole))
        yield error(
          'regional-group-per-instance',
          [...path, whole],
          `A regional instance group has no group-wide target such as ${whole}.`,
          `Use ${whole}PerInstance.`,
        );
      else if (given.includes(whole) && given.includes(whole + each))
        yield error(
          'one-capacity',
          [...path, whole],
          `${listed(given, 'and')} cannot be set together.`,
          'Keep one of them.',
        );
    }
  }
}

function* scalerLeavesCapacity(subject: Subject): Findings {
  const backends = backendsWithCapacity(subject);
  for (const { value, path } of backends) {
    const scaler = toNumber(value.capacityScaler) ?? 1;
    if (scaler > 0 && scaler < 0.1)
      yield error(
        'capacity-scaler',
        [...path, 'capacityScaler'],
        'The capacity scaler is 0, or from 0.1 to 1.',
        'Use 0 to drain the backend, or 0.1 and up.',
      );
  }
  if (backends.length === 0 || backends.some(({ value }) => toNumber(value.capacityScaler) !== 0)) return;
  const path = [...backends[0].path, 'capacityScaler'];
  yield (backends.length === 1 ? error : warning)(
    'all-backends-drained',
    path,
    backends.length === 1
      ? 'The only backend of a service cannot be scaled to 0.'
      : 'Every backend is scaled to 0, so nothing takes new traffic.',
    'Leave one backend with a scaler above 0.',
    setTo(path, 1),
  );
}

function* groupsAreFewEnough({ resource, graph }: Subject): Findings {
  const backends = backendsOf(resource, graph);
  const failover = backends.filter(({ value }) => value.failover === true).length;
  if (Math.max(failover, backends.length - failover) > MAX_GROUPS)
    yield error(
      'backend-count',
      ['backends'],
      `A service has at most ${MAX_GROUPS} groups${failover > 0 ? `, and ${MAX_GROUPS} more for failover` : ''}.`,
      'Use fewer, larger groups.',
    );
}

/** For each instance group, the first service to use it in each mode. Services outside the document come first. */
const modesByGroup = perEstate(({ graph, own }) => {
  const modes = new Map<Link, Map<string, Resource>>();
  for (const service of graph
    .all('backendServices')
    .toSorted((a, b) => Number(own.has(a)) - Number(own.has(b))))
    for (const { link, kind, value } of backendsOf(service, graph)) {
      const mode = asString(value.balancingMode);
      if (!link || !mode || kind !== 'instanceGroup') continue;
      const users = modes.get(link) ?? new Map<string, Resource>();
      modes.set(link, users.has(mode) ? users : users.set(mode, service));
    }
  return modes;
});

const standsAlone = (mode: string): boolean => mode === 'UTILIZATION' || mode === 'CUSTOM_METRICS';

function* sharedGroupHasOneMode({ resource, graph, estate }: Subject): Findings {
  for (const { link, value, path } of backendsOf(resource, graph)) {
    const mode = asString(value.balancingMode);
    if (!link || !mode) continue;
    const [first] = modesByGroup(estate).get(link) ?? [];
    if (!first) continue;
    const [otherMode, other] = first;
    if (other !== resource && otherMode !== mode && (standsAlone(mode) || standsAlone(otherMode)))
      yield error(
        'shared-group-mode',
        [...path, 'balancingMode'],
        `Backend service ${nameOf(other)} uses instance group ${lastSegment(link)} with ${otherMode}, which cannot be combined with ${mode}.`,
        'Use compatible modes in both services, or a separate instance group. UTILIZATION and CUSTOM_METRICS mix with no other mode.',
      );
  }
}

export const CAPACITY_RULES: Rule[] = [
  modeHasOneTarget,
  scalerLeavesCapacity,
  groupsAreFewEnough,
  sharedGroupHasOneMode,
];
