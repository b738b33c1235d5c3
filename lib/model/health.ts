import type { Link } from './link';
import type { Time } from './time';

/** Worst first. */
export const HEALTH_STATES = ['down', 'empty', 'degraded', 'unknown', 'healthy', 'unprobed'] as const;

/** `down` has endpoints and none is healthy, `empty` has none, and Google reports no probes of `unprobed`. */
export type HealthState = (typeof HEALTH_STATES)[number];

/** A result that is older than this is no longer shown as healthy. */
export const HEALTH_OLD_MS = 10 * 60_000;

export type MemberHealth = {
  /** The backend service or target pool. */
  service: Link;
  /** The group or instance. */
  member: Link;
  healthy: number;
  /** Endpoints that are being drained are left out. */
  total: number;
  /** The endpoints of which Google has no verdict yet. */
  undecided: number;
  /** The endpoints that are not healthy, each by its VM's name or its address. */
  failing: string[];
  /** Why Google gave no answer. */
  error?: string;
  /** Its capacity scaler is 0, so it doesn't count towards its service. */
  drained?: boolean;
  /** Google's API doesn't report the health of this kind of group. */
  unreported?: boolean;
};

export type Verdict = {
  state: HealthState;
  /** In a sentence. */
  detail: string;
  /** When Google was asked. Absent where it has not been, or need not be. */
  checkedAt?: Time;
};

export type ServiceHealth = Verdict & {
  service: Link;
  healthy: number;
  total: number;
  members: MemberHealth[];
};

/** The worst of a load balancer's services. `checkedAt` is the oldest check that the state rests on. */
export type OverallHealth = Verdict & {
  /** How many of its services are in that state, and how many it has. */
  affected: number;
  services: number;
  /** It has services in a project that the reader cannot see. They are not counted. */
  hasHidden?: true;
};

export const NOT_CHECKED: Verdict = { state: 'unknown', detail: 'It has not been checked yet.' };

export const isService = (link: Link): boolean => /\/(backendServices|targetPools)\/[^/]+$/.test(link);

/**
 * GKE's Gateway gives each URL map such a service, which has no backends and gets no requests.
 * The database's `fill_list_columns` has the same pattern, and a test compares the two.
 */
export const isGatewayDefault = (link: Link): boolean =>
  /\/gke(gw|mcg)[^/]*-gw-serve(404|500)-[^/]*$/.test(link);

export const healthRank = (state: HealthState): number => HEALTH_STATES.indexOf(state);

/** Judges a service that has a health check. */
export function judgeMembers(members: MemberHealth[]): Omit<ServiceHealth, 'service'> {
  const serving = members.filter(({ drained }) => !drained);
  const sum = (key: 'healthy' | 'total' | 'undecided'): number =>
    serving.reduce((count, member) => count + member[key], 0);
  const [healthy, total, undecided] = [sum('healthy'), sum('total'), sum('undecided')];
  const verdict = (state: HealthState, detail: string) => ({ state, detail, healthy, total, members });
  const error = serving.find((member) => member.error)?.error;
  const hasUnreported = serving.some(({ unreported }) => unreported);
  const counted = `${healthy} of ${total} ${total === 1 ? 'endpoint is' : 'endpoints are'} healthy.`;
  const unseen = error
    ? `Health could not be read. ${error}`
    : hasUnreported && 'Google does not report the health of its hybrid or internet endpoints.';

  if (members.length === 0) return verdict('empty', 'It has no backends.');
  if (serving.length === 0) return verdict('empty', 'All its backends are drained.');
  if (healthy + undecided < total)
    return unseen
      ? verdict('degraded', `${counted} ${unseen}`)
      : verdict(healthy === 0 ? 'down' : 'degraded', counted);
  if (unseen) return verdict(error || total > 0 ? 'unknown' : 'unprobed', unseen);
  if (total === 0) return verdict('empty', 'Google reports no endpoints in its backends.');
  if (undecided > 0) return verdict('unknown', `${counted} Google has no result for the rest yet.`);
  return verdict('healthy', counted);
}

export const isOld = ({ checkedAt }: Verdict, now = Date.now()): boolean =>
  checkedAt !== undefined && now - Date.parse(checkedAt) > HEALTH_OLD_MS;

/** A stored result as of now. An unhealthy result stays, with its time. A healthy one expires. */
export function aged<Result extends Verdict>(result: Result, now = Date.now()): Result {
  if (!isOld(result, now)) return result;
  return result.state === 'healthy'
    ? {
        ...result,
        state: 'unknown',
        detail: 'It was healthy at the last check, but that check is out of date.',
      }
    : { ...result, detail: `${result.detail} That check is out of date.` };
}

/** A hidden service may be down, so healthy visible services prove nothing. */
export const withHiddenServices = (health: OverallHealth): OverallHealth => ({
  ...health,
  ...(healthRank(health.state) > healthRank('unknown') && {
    state: 'unknown',
    detail: 'It uses a project that Plumbline does not have, or in which you have no role.',
    affected: 0,
  }),
  hasHidden: true,
});

export function overallHealth(services: (Verdict & { name: string })[]): OverallHealth {
  const state = HEALTH_STATES.find((one) => services.some((service) => service.state === one));
  if (!state)
    return { state: 'unprobed', detail: 'It has no service that Google probes.', affected: 0, services: 0 };
  const affected = services.filter((service) => service.state === state);
  const [checkedAt] = affected.flatMap((service) => service.checkedAt ?? []).sort();
  const unprobed = services.length - affected.length;
  const detail =
    state !== 'healthy'
      ? `${affected[0].name}: ${affected[0].detail}`
      : unprobed > 0
        ? `All probed endpoints are healthy. Services that are not probed: ${unprobed}.`
        : 'All endpoints are healthy.';
  return { state, detail, checkedAt, affected: affected.length, services: services.length };
}
