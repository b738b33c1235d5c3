import { asList, asObjects, asString } from '@/lib/model/json';
import { lastSegment, type Link } from '@/lib/model/link';
import { valueAt } from '@/lib/model/path';
import { collectionOf, nameOf, type Resource } from '@/lib/model/resource';
import type { BackendKind } from '../../backend-kinds';
import { referencesOf } from '../../graph/references';
import { toNumber } from '../../values';
import { error, exclusive, moving, setTo, warning, type Findings } from '../finding';
import { isOnly, perRun, type Rule, type RuleInputs, type Subject } from '../subject';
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
        ).against(...[whole, whole + each].filter((key) => key in value).map((key) => [...path, key]));
      else if (regional && given.includes(whole))
        yield error(
          'regional-group-per-instance',
          [...path, whole],
          `A regional instance group has no group-wide target such as ${whole}.`,
          `Use ${whole}PerInstance.`,
        );
      else if (given.includes(whole) && given.includes(whole + each))
        yield exclusive('one-capacity', path, given);
    }
  }
}

function* targetSuitsTheGroup(subject: Subject): Findings {
  for (const { value, path, kind } of backendsWithCapacity(subject)) {
    if (!kind) continue;
    const [right, wrong] = kind === 'instanceGroup' ? ['Instance', 'Endpoint'] : ['Endpoint', 'Instance'];
    for (const whole of TARGET_BY_MODE.values()) {
      const [key, proper] = [`${whole}Per${wrong}`, `${whole}Per${right}`];
      if (!isInUse(value[key])) continue;
      yield error(
        'capacity-per-member',
        [...path, key],
        `This group counts its capacity for each ${right.toLowerCase()}, not for each ${wrong.toLowerCase()}.`,
        `Use ${proper}.`,
        moving(`Use ${proper}`, [...path, key], [...path, proper], value[proper] || value[key]),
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
        'The capacity scaler must be 0, or from 0.1 to 1.',
        'Use 0 to drain the backend, or 0.1 and up.',
        setTo([...path, 'capacityScaler'], 0.1, 'Set to 10%'),
      );
  }
  if (backends.length === 0 || backends.some(({ value }) => toNumber(value.capacityScaler) !== 0)) return;
  const path = [...backends[0].path, 'capacityScaler'];
  yield error(
    'all-backends-drained',
    path,
    backends.length === 1
      ? 'The only backend of a service cannot be scaled to 0.'
      : 'Every backend is scaled to 0, and Google refuses a service with no capacity.',
    'Leave one backend with a scaler above 0.',
    setTo(path, 1),
  );
}

function* someMetricBalances(subject: Subject): Findings {
  for (const { value, path } of backendsWithCapacity(subject)) {
    const metrics = asObjects(value.customMetrics);
    if (
      value.balancingMode === 'CUSTOM_METRICS' &&
      metrics.length > 0 &&
      metrics.every(({ dryRun }) => dryRun === true)
    )
      yield error(
        'custom-metric-needed',
        [...path, 'customMetrics'],
        'CUSTOM_METRICS needs a metric to balance by, but each of these is a dry run.',
        'Turn dryRun off for one metric, or use another balancing mode.',
      );
  }
}

function* groupsAreFewEnough({ resource, graph }: Subject): Findings {
  const backends = backendsOf(resource, graph);
  const failover = backends.filter(({ value }) => value.failover === true).length;
  if (Math.max(failover, backends.length - failover) > MAX_GROUPS)
    yield error(
      'backend-count',
      ['backends'],
      `A service can have at most ${MAX_GROUPS} groups${failover > 0 ? `, and ${MAX_GROUPS} more for failover` : ''}.`,
      'Use fewer, larger groups.',
    );
}

const modesFound = perRun(() => new Map<Link, Map<string, Resource>>());

/** The first service to use an instance group in each mode. Services outside the document come first. */
function modesOf(group: Link, inputs: RuleInputs): Map<string, Resource> {
  const known = modesFound(inputs).get(group);
  if (known) return known;
  const modes = new Map<string, Resource>();
  const users = inputs.graph.usersOf(group);
  for (const service of users.toSorted((a, b) => Number(inputs.own.has(a)) - Number(inputs.own.has(b)))) {
    const place = referencesOf(service).find(({ link, path }) => link === group && path[0] === 'backends');
    const mode = place && asString(valueAt(service, ['backends', place.path[1], 'balancingMode']));
    if (mode && !modes.has(mode)) modes.set(mode, service);
  }
  modesFound(inputs).set(group, modes);
  return modes;
}

const standsAlone = (mode: string): boolean => mode === 'UTILIZATION' || mode === 'CUSTOM_METRICS';

function* sharedGroupHasOneMode({ resource, graph, inputs }: Subject): Findings {
  for (const { link, kind, value, path } of backendsOf(resource, graph)) {
    const mode = asString(value.balancingMode);
    if (!link || !mode || kind !== 'instanceGroup') continue;
    // Of two services that clash, the later is at fault.
    for (const [otherMode, other] of modesOf(link, inputs)) {
      if (other === resource || (otherMode === mode && inputs.own.has(other))) break;
      if (otherMode === mode || !(standsAlone(mode) || standsAlone(otherMode))) continue;
      yield error(
        'shared-group-mode',
        [...path, 'balancingMode'],
        `Backend service ${nameOf(other)} uses instance group ${lastSegment(link)} with ${otherMode}, which cannot be combined with ${mode}.`,
        'Use compatible modes in both services, or a separate instance group. UTILIZATION and CUSTOM_METRICS cannot be combined with any other mode.',
      );
    }
  }
}

export function* somethingServes({ resource, graph }: Subject): Findings {
  const isPool = collectionOf(resource) === 'targetPools';
  const key = isPool ? 'instances' : 'backends';
  if (asList(resource[key]).length + asList(resource.serviceBindings).length > 0) return;
  if (!graph.upstreamOf(resource).some((user) => collectionOf(user) === 'forwardingRules')) return;
  yield warning(
    'no-backend',
    [key],
    `Traffic goes to ${nameOf(resource)}, which has no ${isPool ? 'instance' : 'backend'}, so it fails.`,
    isPool ? 'Add an instance, unless a managed instance group fills this pool.' : 'Add a backend.',
  );
}

export const CAPACITY_RULES: Rule[] = [
  somethingServes,
  modeHasOneTarget,
  targetSuitsTheGroup,
  scalerLeavesCapacity,
  someMetricBalances,
  groupsAreFewEnough,
  sharedGroupHasOneMode,
];
