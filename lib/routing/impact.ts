import { matchersOf, type Route } from '@/lib/catalog/rules/url-map/routes';
import { asObjects, asStrings, sameJson } from '@/lib/model/json';
import type { Resource } from '@/lib/model/resource';
import { ANY_PATH, covers, crossings, probesOf, type Condition, type Probe } from './impact-probes';
import { formatUrl, requestOf, type ParsedRequest } from './request';
import { routerOf, WHOLE_WEIGHT, type RouteResult } from './route';

/** What becomes of a request. Weights are percentages. */
export type Fate = Pick<RouteResult, 'destinations' | 'redirect' | 'rewrite'>;

/** Requests that go somewhere else afterwards. A missing fate means that nothing answers. */
export type Rerouting = {
  /** As the host rules have them; `*` is any other. */
  hosts: string[];
  path: string;
  conditions: Condition[];
  /** One such request. Its headers are among `conditions`. */
  url: string;
  before?: Fate;
  after?: Fate;
};

export type MapImpact = {
  reroutings: Rerouting[];
  /** What was not tried, in words. Where there is any, more may be rerouted than is listed. */
  gaps: string[];
};

export type MapSide = { map: Resource; classic: boolean };

type Router = (request: ParsedRequest) => RouteResult | undefined;
type HostGroup = { hosts: string[]; sample: string; matchers: (Route | undefined)[] };

/** Pairs of rules grow with the square of a matcher's size. */
const MOST_CROSSINGS = 5_000;

/** Sends an example for each rule of either map through both, and keeps those that fare differently. */
export function mapImpact(
  before: MapSide | undefined,
  after: MapSide | undefined,
  scheme: string,
): MapImpact {
  const sides = [before, after];
  const routers = sides.map((side): Router => (side ? routerOf(side.map, side) : () => undefined));
  const reroutings: Rerouting[] = [];
  const gaps = new Set<string>();
  let crossingsLeft = MOST_CROSSINGS;

  for (const group of hostGroups(sides, routers)) {
    const [first, second] = group.matchers;
    if (first && second && sameJson(first.value, second.value)) continue;
    const [old, next] = group.matchers.map(probesOf);
    for (const rule of [...old.unsampled, ...next.unsampled])
      gaps.add(`${rule} has an expression for which no example could be worked out.`);

    const probes = [ANY_PATH, ...old.probes, ...next.probes];
    for (const crossed of [crossings(old.probes, next.probes), crossings(next.probes, old.probes)])
      for (const probe of crossed) {
        if (crossingsLeft-- <= 0) break;
        probes.push(probe);
      }
    reroutings.push(...reroutingsOf(group, probes, routers, scheme));
  }
  if (crossingsLeft < 0) gaps.add('There are too many header and query rules to try every pair of them.');
  return { reroutings, gaps: [...gaps] };
}

/** Hosts that reach the same two matchers fare alike, so one of them is tried for all. */
function hostGroups(sides: (MapSide | undefined)[], routers: Router[]): HostGroup[] {
  const written = sides.flatMap((side) =>
    asObjects(side?.map.hostRules).flatMap(({ hosts }) => asStrings(hosts)),
  );
  const patterns = new Set(written.map((host) => host.toLowerCase()));
  patterns.delete('*');
  const groups = new Map<string, HostGroup>();
  for (const pattern of [...patterns, '*']) {
    const sample = sampleOfHost(pattern, patterns);
    const request = requestOf({ scheme: 'http', host: sample, path: '/', query: '' }, []);
    const indexes = routers.map((route) => /^pathMatchers\[(\d+)\]/.exec(route(request)?.path ?? '')?.[1]);
    const matchers = sides.map((side, index) => side && matchersOf(side.map)[Number(indexes[index])]);
    const group = groups.get(String(indexes)) ?? { hosts: [], sample, matchers };
    group.hosts.push(pattern);
    groups.set(String(indexes), group);
  }
  return [...groups.values()];
}

function sampleOfHost(pattern: string, taken: Set<string>): string {
  if (!pattern.startsWith('*')) return pattern;
  let sample = `other${pattern.slice(1) || 'host'}`;
  while (taken.has(sample)) sample = `an${sample}`;
  return sample;
}

function reroutingsOf(group: HostGroup, probes: Probe[], routers: Router[], scheme: string): Rerouting[] {
  const listed = new Map<string, Probe[]>();
  const widestFirst = probes.toSorted(
    (a, b) => a.conditions.length - b.conditions.length || a.pattern.length - b.pattern.length,
  );
  return widestFirst.flatMap((probe) => {
    const request = requestFor(probe, scheme, group.sample);
    const results = routers.map((route) => route(request));
    const [before, after] = results.map((result) => result && fateOf(result));
    if (sameJson(before, after)) return [];

    const rules = String(results.map((result) => result?.path));
    const alike = listed.get(rules) ?? [];
    if (alike.some((wider) => covers(wider, probe))) return [];
    alike.push(probe);
    listed.set(rules, alike);
    const { pattern: path, conditions } = probe;
    return { hosts: group.hosts, path, conditions, url: formatUrl(request), before, after };
  });
}

function requestFor({ path, conditions }: Probe, scheme: string, host: string): ParsedRequest {
  const pairs = (place: Condition['in']): [string, string][] =>
    conditions.filter((one) => one.in === place).map(({ name, value }) => [name, value]);
  const search = String(new URLSearchParams(pairs('query')));
  return requestOf({ scheme, host, path, query: search && `?${search}` }, pairs('header'));
}

/** The same split compares equal whatever its order and scale. */
export function fateOf({ destinations, redirect, rewrite }: Fate): Fate {
  const total = destinations.reduce((sum, { weight }) => sum + weight, 0);
  const shares = destinations
    .filter(({ weight }) => weight > 0)
    .map(({ service, weight }) => ({ service, weight: Number(((WHOLE_WEIGHT * weight) / total).toFixed(2)) }))
    .sort((a, b) => b.weight - a.weight || a.service.localeCompare(b.service));
  return { destinations: shares, redirect, rewrite };
}
