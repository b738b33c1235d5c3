import { isHarm, Named, named, some } from '@/lib/journey/finding';
import type { Footprint } from '@/lib/journey/footprint';
import { journeyThrough } from '@/lib/journey/journey';
import { reachesAsFar } from '@/lib/journey/listener';
import { exampleOf } from '@/lib/journey/passages';
import { armorFindings } from '@/lib/journey/risks/armor';
import { pathArrivingAs } from '@/lib/journey/risks/new-ways';
import { servingBackends, type Service } from '@/lib/journey/service';
import { arrivalOf, type Way } from '@/lib/journey/ways';
import { append, groupBy } from '@/lib/model/group-by';
import { lastSegment } from '@/lib/model/link';
import { requestOf } from '@/lib/routing/request';
import { admitsFew, armorOf } from './armor';
import type { Finding, Gap } from './checks';
import { rulesOf, waysAlong, type Reached } from './reach';

/** For the backends of one workload. */
const MOST_REQUESTS_TRIED = 20_000;

/** The same group on another port runs another program. */
const destinationsOf = (service: Service): string[] => [
  ...new Set(servingBackends(service).map(({ workload, port }) => `${workload} ${port ?? ''}`)),
];

/** The guards that one way has and another lacks altogether. */
function guardsSkipped(guarded: Way, open: Way): string[] {
  const [before, after] = [guarded, open].map(({ journey }) => journey.listener.tls?.serverTlsPolicy);
  return [
    armorOf(guarded.service) === 'filters' && armorOf(open.service) === 'open' && 'Cloud Armor',
    guarded.service.iap && !open.service.iap && !open.service.unknown.has('iap') && 'Identity-Aware Proxy',
    before && !after && 'the check of client certificates',
  ].filter((guard) => typeof guard === 'string');
}

const hasWeakerPolicy = (guarded: Way, open: Way): boolean =>
  armorOf(open.service) === 'filters' &&
  [...armorFindings(guarded.service, open.service)].some((one) => isHarm(one) && one.topic === 'armor');

/** Sharing backends is not a bypass. The route must also deliver a request that another route guards. */
export function* bypasses(footprint: Footprint, ways: Way[]): Generator<Finding | Gap> {
  const byDestination = new Map<string, Way[]>();
  for (const [service, own] of groupBy(ways, (way) => way.service))
    for (const destination of destinationsOf(service))
      for (const way of own) append(byDestination, destination, way);

  for (const sharing of byDestination.values()) {
    // Guards depend on no more than these two.
    const kinds = [
      ...groupBy(sharing, ({ journey, service }) => `${service.link} ${journey.listener.link}`).values(),
    ];
    if (kinds.length < 2) continue;
    const guarding = kinds.filter(
      ([{ journey, service }]) =>
        service.iap || armorOf(service) === 'filters' || journey.listener.tls?.serverTlsPolicy,
    );
    const budget = { left: MOST_REQUESTS_TRIED };
    for (const open of kinds)
      for (const guarded of guarding) yield* bypassOf(footprint, guarded, open, budget);
    if (budget.left >= 0) continue;
    const { link } = guarding[0][0].service;
    const message = `Too many routes share the backends of ${named(link)} to try them all.`;
    yield {
      check: 'guard-bypass',
      resource: link,
      rules: rulesOf(sharing.map((way) => way.journey.listener)),
      message,
    };
  }
}

function* bypassOf(
  footprint: Footprint,
  guarded: Way[],
  open: Way[],
  budget: { left: number },
): Generator<Finding> {
  const [{ journey, service }] = open;
  const { listener } = journey;
  // A private frontend may do without the guards of a public one.
  if (guarded === open || budget.left < 0 || !reachesAsFar(listener, guarded[0].journey.listener)) return;
  const skipped = guardsSkipped(guarded[0], open[0]);
  if (skipped.length === 0 && !hasWeakerPolicy(guarded[0], open[0])) return;
  const isSameService = service === guarded[0].service;
  const passage = (host: 'same' | 'other'): Way | undefined => {
    for (const wanted of guarded.map((way) => arrivalOf(way.journey)))
      for (const way of open) {
        if (--budget.left < 0) return undefined;
        const path = pathArrivingAs(way.journey, wanted.path);
        if (path === undefined) continue;
        const { request } = way.journey;
        const headers = [...request.headers].filter(([name]) => name !== 'host' && !name.startsWith(':'));
        const sent = requestOf(
          { ...request, path, host: host === 'same' ? wanted.host : request.host },
          headers,
        );
        const found = waysAlong(journeyThrough(footprint, listener, sent)).find(
          (one) => one.service === service,
        );
        if (found && arrivalOf(found.journey).path === wanted.path) return found;
      }
    return undefined;
  };
  const exact = passage('same');
  // Hosts on the same backends often have policies of their own, so there only a missing guard counts.
  const found = exact ?? (skipped.length > 0 ? passage('other') : undefined);
  if (!found) return;
  const guard = skipped.length > 0 ? some(skipped) : 'the stricter Cloud Armor policy';
  const owner = isSameService
    ? named(guarded[0].journey.listener.link)
    : lastSegment(guarded[0].service.link);
  yield {
    check: 'guard-bypass',
    severity: exact ? 'high' : 'medium',
    resource: service.link,
    rules: [listener.link],
    message: `${exampleOf(found.journey)} reaches the same backends as ${owner}, through ${named(service.link)}, without ${guard}.${exact ? '' : ' That is safe only if the backends tell hosts apart.'}`,
    fix: `Give ${isSameService ? named(listener.link) : lastSegment(service.link)} the same guard, or remove this route.`,
  };
}

/** The cache answers before a backend policy is asked. Only an edge policy stands in front of it. */
export function cacheBypass({ service, listeners }: Reached): Finding[] {
  const { link, cache, policy, edgePolicy } = service;
  if (!cache || edgePolicy || !policy?.resource || !admitsFew(policy.resource)) return [];
  return [
    {
      check: 'guard-bypass',
      severity: 'medium',
      resource: link,
      rules: rulesOf(listeners),
      message: `${Named(link)} admits only some clients, but Cloud CDN answers before ${lastSegment(policy.link)} is evaluated. Anybody can get cached responses.`,
      fix: 'Add an edge policy with the same rules, or turn off Cloud CDN.',
    },
  ];
}
