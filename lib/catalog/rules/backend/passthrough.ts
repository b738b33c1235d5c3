import { asObject, asString, isObject } from '@/lib/model/json';
import { lastSegment, toLink } from '@/lib/model/link';
import { identityOf, type Resource } from '@/lib/model/resource';
import { fieldAt } from '../../catalog';
import { isHarmless } from '../../harmless';
import { toNumber } from '../../values';
import { error, removing, setTo, warning, type Findings } from '../finding';
import { isOnly, type Rule, type Subject } from '../subject';
import { atRoot, child, isGiven, isInUse } from '../values';
import { backendsOf } from './groups';

const NARROW_AFFINITIES = ['CLIENT_IP', 'CLIENT_IP_PROTO', 'CLIENT_IP_NO_DESTINATION'];

const NOT_WITH_HA_POLICY = [
  'healthChecks',
  'sessionAffinity',
  'failoverPolicy',
  'connectionTrackingPolicy',
  'connectionDraining',
  'subsetting',
  'localityLbPolicy',
  'networkPassThroughLbTrafficPolicy',
];

const hasNarrowAffinity = ({ resource }: Subject): boolean =>
  NARROW_AFFINITIES.includes(asString(resource.sessionAffinity) ?? '');

function* failoverHasBothSides({ resource, graph, types }: Subject): Findings {
  const backends = backendsOf(resource, graph);
  if (!isOnly(types, 'EN', 'IN') || backends.length === 0 || resource.haPolicy) return;
  const standby = backends.filter(({ value }) => value.failover === true);
  if (standby.length === backends.length)
    yield error(
      'failover-needs-primary',
      isInUse(resource.failoverPolicy) ? ['failoverPolicy'] : [...standby[0].path, 'failover'],
      'Every backend is for failover, so there is nothing to fail over from.',
      'Keep at least one primary backend.',
    ).against([...standby[0].path, 'failover']);
  else if (standby.length === 0 && isInUse(resource.failoverPolicy))
    yield error(
      'failover-needs-backend',
      ['failoverPolicy'],
      'A failover policy needs a backend to fail over to.',
      'Mark a backend for failover, or remove the policy.',
      removing('Remove the policy', ['failoverPolicy']),
    );
}

function* trackingIsConsistent(subject: Subject): Findings {
  if (!isOnly(subject.types, 'IN')) return;
  const policy = asObject(subject.resource.connectionTrackingPolicy);
  const perSession = policy.trackingMode === 'PER_SESSION';
  if ((toNumber(policy.idleTimeoutSec) ?? 0) > 600 && !(perSession && hasNarrowAffinity(subject)))
    yield error(
      'tracking-idle-timeout',
      ['connectionTrackingPolicy', 'idleTimeoutSec'],
      'An idle timeout over 10 minutes needs PER_SESSION tracking and an affinity that leaves out the ports.',
      'Use 600 seconds or less, or PER_SESSION with an affinity such as CLIENT_IP.',
      setTo(['connectionTrackingPolicy', 'idleTimeoutSec'], 600, 'Set it to 10 minutes'),
    ).against(['connectionTrackingPolicy', 'trackingMode']);
  if (perSession && policy.connectionPersistenceOnUnhealthyBackends === 'ALWAYS_PERSIST')
    yield error(
      'tracking-persistence',
      ['connectionTrackingPolicy', 'connectionPersistenceOnUnhealthyBackends'],
      'ALWAYS_PERSIST cannot be used with PER_SESSION tracking.',
      'Track each connection, or choose another persistence.',
    ).against(['connectionTrackingPolicy', 'trackingMode']);
}

const subsets = ({ resource }: Subject): boolean =>
  asObject(resource.subsetting).policy === 'CONSISTENT_HASH_SUBSETTING';

function* subsettingHashesFiveTuples(subject: Subject): Findings {
  if (isOnly(subject.types, 'IN') && subsets(subject) && hasNarrowAffinity(subject))
    yield error(
      'subsetting-affinity',
      ['sessionAffinity'],
      'Subsetting works only with five-tuple affinity.',
      'Set the affinity to NONE, or turn subsetting off.',
      setTo(['sessionAffinity'], 'NONE'),
    ).against(['subsetting']);
}

function* everyVmIsReached(subject: Subject): Findings {
  if (!isOnly(subject.types, 'IN')) return;
  const limit = subsets(subject) ? 2000 : 250;
  const primary = backendsOf(subject.resource, subject.graph).filter(({ value }) => value.failover !== true);
  const vms = primary.reduce((sum, { group }) => sum + (toNumber(group?.size) ?? 0), 0);
  if (vms > limit)
    yield warning(
      'too-many-vms',
      ['backends'],
      `The groups hold ${vms} VMs, and this load balancer supports at most ${limit}.`,
      subsets(subject)
        ? 'Divide them between two load balancers.'
        : 'Turn on subsetting, which supports 2000.',
    );
}

const asksForSomething = (service: Resource, key: string): boolean =>
  isInUse(service[key]) &&
  (!isObject(service[key]) ||
    !isHarmless(fieldAt('backendServices', [key]), service[key], { resource: service, parent: service }, {}));

function* leaderIsABackend({ resource, graph }: Subject): Findings {
  const { value, path } = child(child(atRoot(resource), 'haPolicy'), 'leader');
  const group = toLink(asString(value.backendGroup) ?? '', identityOf(resource).project);
  if (group && !backendsOf(resource, graph).some(({ link }) => link === group))
    yield error(
      'ha-policy-leader',
      [...path, 'backendGroup'],
      `The leader's group, ${lastSegment(group)}, is not a backend of this service.`,
      'Choose one of the backends, or add that group.',
    );
}

function* haPolicyStandsAlone({ resource, types }: Subject): Findings {
  if (!resource.haPolicy || !isOnly(types, 'EN', 'IN')) return;
  for (const key of NOT_WITH_HA_POLICY.filter((name) => asksForSomething(resource, name)))
    yield error(
      'ha-policy-excludes',
      [key],
      `An HA policy sends all traffic to one leader, so ${key} cannot be used with it.`,
      'Remove one of the two.',
      removing(`Remove ${key}`, [key]),
    ).against(['haPolicy']);
  const movesIp = (asObject(resource.haPolicy).fastIPMove ?? 'DISABLED') !== 'DISABLED';
  if (!resource.network && (movesIp || isOnly(types, 'IN')))
    yield error(
      'ha-policy-network',
      ['network'],
      'This HA policy needs the network of its endpoints.',
      'Choose the network.',
    );
}

export function* poolFailoverIsComplete({ resource }: Subject): Findings {
  if (isInUse(resource.failoverRatio) && !resource.backupPool)
    yield error(
      'pool-failover',
      ['backupPool'],
      'A failover ratio needs a backup pool to fail over to.',
      'Choose a backup pool, or remove the ratio.',
      removing('Remove the ratio', ['failoverRatio']),
    ).against(['failoverRatio']);
  if (resource.backupPool && !isGiven(resource.failoverRatio))
    yield warning(
      'pool-failover-ratio',
      ['failoverRatio'],
      'A backup pool needs a failover ratio, which says when it takes over.',
      'Give a failover ratio from 0 to 1.',
    );
}

export const PASSTHROUGH_RULES: Rule[] = [
  failoverHasBothSides,
  trackingIsConsistent,
  subsettingHashesFiveTuples,
  everyVmIsReached,
  haPolicyStandsAlone,
  leaderIsABackend,
];
