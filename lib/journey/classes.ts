import type { Route } from '@/lib/catalog/rules/url-map/routes';
import { remembered } from '@/lib/model/remembered';
import { toNumber } from '@/lib/catalog/values';
import { asObject, asObjects, asString, canonicalJson, type JsonObject } from '@/lib/model/json';
import type { Resource } from '@/lib/model/resource';
import { matchesOf, matchFinderOf, type Match } from '@/lib/routing/match-index';
import { matchesValue, matchPath } from '@/lib/routing/match-rule';
import { matcherSelector } from '@/lib/routing/select-route';
import { casesOf, type Budget, type Test } from './cases';
import { hostsOf } from './journey';
import { sampleOfRegex, sampleOfTemplate } from './samples';

export type Condition = { in: 'header' | 'query'; name: string; value: string };

/** Requests that take the same rule as each other in each of some URL maps. */
export type RequestClass = {
  /** As the host rules have them; `*` is any other. A Network load balancer has none. */
  hosts: string[];
  /** As people write it: `/api/*`. */
  path: string;
  conditions: Condition[];
  /** One such request, with the headers and parameters of `conditions`. */
  sample: { host: string; path: string };
};

export type MapSide = { map: Resource; classic: boolean };

/** `gaps` says in words which requests may be in no class. */
export type Classes = { classes: RequestClass[]; gaps: string[] };

type PathSample = { pattern: string; path: string };

const MOST_VALUES_TRIED = 200_000;

/** Splits all requests into classes. The first of `spareHosts` that no host rule takes stands for the other hosts. */
export function classesOf(sides: MapSide[], spareHosts: string[]): Classes {
  const budget = { left: MOST_VALUES_TRIED };
  const gaps = new Set<string>();
  const classes = hostGroups(sides, spareHosts).flatMap(({ hosts, host, matchers }) => {
    for (const gap of patternGaps(matchers)) gaps.add(gap);
    return classesWithin(matchers, budget).map(({ pattern, path, conditions }) => ({
      hosts,
      path: pattern,
      conditions,
      sample: { host, path },
    }));
  });
  if (budget.left < 0)
    gaps.add('There are too many header and query rules to try every combination of them.');
  return { classes, gaps: [...gaps] };
}

type HostGroup = { hosts: string[]; host: string; matchers: (Route | undefined)[] };

/** Hosts that reach the same matchers are routed the same way, so only one of them is tried. */
function hostGroups(sides: MapSide[], spareHosts: string[]): HostGroup[] {
  const patterns = new Set(sides.flatMap(({ map }) => [...hostsOf(map)]));
  const selectors = sides.map((side) => matcherSelector(side.map, side));
  const matchersFor = (host: string): HostGroup['matchers'] => selectors.map((select) => select(host));
  const keyOf = (host: string): string => String(matchersFor(host).map((matcher) => matcher?.path[1]));
  const spare = spareHosts.find((host) => keyOf(host) === keyOf('')) ?? sampleOfHost('*.invalid', patterns);
  const groups = new Map<string, HostGroup>();
  for (const pattern of [...patterns, '*']) {
    const host = pattern === '*' ? spare : sampleOfHost(pattern, patterns);
    const group = groups.get(keyOf(host)) ?? { hosts: [], host, matchers: matchersFor(host) };
    group.hosts.push(pattern);
    groups.set(keyOf(host), group);
  }
  return [...groups.values()];
}

export function sampleOfHost(pattern: string, taken: ReadonlySet<string>): string {
  if (!pattern.startsWith('*')) return pattern;
  let sample = `other${pattern.slice(1)}`;
  while (taken.has(sample)) sample = `an${sample}`;
  return sample;
}

type Entry = { match: Match; tests: Test[] };

function classesWithin(
  matchers: (Route | undefined)[],
  budget: Budget,
): (PathSample & { conditions: Condition[] })[] {
  const found = new Map<string, PathSample & { conditions: Condition[] }>();
  const solved = new Set<string>();
  for (const sample of pathSamples(matchers.flatMap((matcher) => matcher ?? []))) {
    const lists = matchers.map((matcher) => (matcher ? entriesFor(matcher, sample.path) : []));
    const ranks = lists.map((list) => list.map(({ match }) => match.rank)).join('|');
    if (solved.has(ranks)) continue;
    solved.add(ranks);
    for (const { winners, values } of casesOf(lists, budget)) {
      const conditions = [...values].flatMap(([variable, value]): Condition[] =>
        value === undefined
          ? []
          : [{ in: variable[0] === '?' ? 'query' : 'header', name: variable.slice(1), value }],
      );
      const key = String(winners.map((winner) => winner?.match.rank));
      if (conditions.length < (found.get(key)?.conditions.length ?? Infinity))
        found.set(key, { ...sample, conditions });
    }
  }
  return [...found.values()].sort((a, b) => a.conditions.length - b.conditions.length);
}

/** The matches that take a path, up to the first that asks for nothing else. */
function entriesFor(matcher: Route, path: string): Entry[] {
  const entries: Entry[] = [];
  for (const match of matchFinderOf(matcher)(path)) {
    if (!matchPath(match.test, path)) continue;
    entries.push({ match, tests: testsOf(match.test) });
    if (testsOf(match.test).length === 0) break;
  }
  return entries;
}

const testsOf = remembered(({ headerMatches, queryParameterMatches }: JsonObject): Test[] => [
  ...asObjects(headerMatches).map((test) => {
    const name = asString(test.headerName)?.toLowerCase() ?? '';
    const usual = name === ':method' ? 'GET' : undefined;
    return testOf(
      `-${name}`,
      test,
      (value) => matchesValue(test, value ?? usual) !== (test.invertMatch === true),
    );
  }),
  ...asObjects(queryParameterMatches).map((test) =>
    testOf(
      `?${asString(test.name) ?? ''}`,
      test,
      (value) => value !== undefined && matchesValue(test, value),
    ),
  ),
]);

function testOf(variable: string, test: JsonObject, holds: Test['holds']): Test {
  const [exact, start, end, regex] = ['exactMatch', 'prefixMatch', 'suffixMatch', 'regexMatch'].map(
    (key) => asString(test[key]) || undefined,
  );
  const { rangeStart, rangeEnd } = asObject(test.rangeMatch);
  const edges = test.rangeMatch ? [rangeStart, rangeEnd].map((edge) => String(toNumber(edge) ?? 0)) : [];
  const texts = [
    exact,
    start && `${start}-any`,
    end && `any-${end}`,
    regex && sampleOfRegex(regex),
    ...edges,
  ];
  const values = texts.filter((text) => text !== undefined);
  return { variable, holds, start, end, values: [...values, 'any', ...(values.length === 0 ? [''] : [])] };
}

const isPattern = ({ test }: Match): boolean => Boolean(test.regexMatch || test.pathTemplateMatch);

const ENDINGS = ['example', 'sample', '0', '~'];

/** A path for each set of paths that the rules can tell apart, the widest first. */
function pathSamples(matchers: Route[]): PathSample[] {
  const matches = matchers.flatMap(matchesOf);
  const near = (path: string): Match[] => matchers.flatMap((matcher) => matchFinderOf(matcher)(path));
  const under = (prefix: string): PathSample => {
    const paths = ENDINGS.map((ending) => `${prefix}${prefix.endsWith('/') ? '' : '-'}${ending}`);
    const free = paths.find((path) => near(path).every(({ start }) => start.length <= prefix.length));
    return { pattern: `${prefix}*`, path: free ?? prefix };
  };
  const written = (key: string): string[] => [
    ...new Set(matches.flatMap(({ test }) => asString(test[key]) || [])),
  ];
  const prefixes = [...new Set(['/', ...written('prefixMatch')])].sort((a, b) => a.length - b.length);
  const literal = [
    ...prefixes.map(under),
    ...written('fullPathMatch').map((path) => ({ pattern: path, path })),
  ];

  const ofPatterns = matches.filter(isPattern).flatMap((match) => sampleOfPattern(match) ?? []);
  // A pattern and a longer prefix may share paths: the prefix, and then an ending of the pattern's own sample.
  const crossed = literal.flatMap(({ pattern }) =>
    (pattern.endsWith('*') ? near(pattern) : []).filter(isPattern).flatMap((match) => {
      const own = sampleOfPattern(match)?.path ?? '';
      const paths = [...own].map((_, cut) => pattern.slice(0, -1) + own.slice(cut));
      const path = paths.find((one) => !one.includes('//') && matchPath(match.test, one));
      return path ? { pattern, path } : [];
    }),
  );
  const samples = [...literal, ...ofPatterns, ...crossed];
  return [...samples, ...samples.flatMap((sample) => otherCases(sample, near(sample.path)))];
}

const sampleOfPattern = (match: Match): PathSample | undefined => samplesOfPattern(match)[0];

const samplesOfPattern = remembered(({ test }: Match): PathSample[] => {
  const [regex, template] = [asString(test.regexMatch), asString(test.pathTemplateMatch)];
  if (!regex) return template ? [{ pattern: template, path: sampleOfTemplate(template) }] : [];
  const sample = sampleOfRegex(regex);
  const path = [sample, `/${sample}`].find((one) => one?.startsWith('/') && matchPath(test, one));
  return path ? [{ pattern: regex, path }] : [];
});

const flipCase = (text: string): string =>
  text.replace(/[a-z]/gi, (letter) => (letter < 'a' ? letter.toLowerCase() : letter.toUpperCase()));

/** Where a rule ignores case, the spellings that it takes and each stricter rule does not. */
function otherCases({ pattern, path }: PathSample, near: Match[]): PathSample[] {
  if (!near.some(({ test }) => test.ignoreCase === true)) return [];
  return [...new Set(['', ...near.map(({ start }) => start)])].flatMap((start) =>
    [path.slice(start.length), flipCase(path.slice(start.length))].map((rest) => {
      const spelt = start + rest;
      const isPrefix = pattern.endsWith('*');
      return { pattern: isPrefix ? `${spelt.slice(0, pattern.length - 1)}*` : spelt, path: spelt };
    }),
  );
}

const hasExpression = ({ test }: Match): boolean =>
  [...asObjects(test.headerMatches), ...asObjects(test.queryParameterMatches)].some(
    ({ regexMatch, headerName }) =>
      regexMatch || /^(host|:(authority|path|scheme))$/i.test(asString(headerName) ?? ''),
  );

const meaningOf = remembered(({ test, route }: Match): string[] => {
  const {
    priority: _priority,
    description: _description,
    matchRules: _matches,
    paths: _paths,
    ...effect
  } = route.value;
  return [canonicalJson([test, effect])];
});

/** Patterns are tried by example, which proves nothing about the requests that one shares with a rule that changed. */
function patternGaps(matchers: (Route | undefined)[]): string[] {
  const sides = matchers.map((matcher) => (matcher ? matchesOf(matcher) : []));
  if (!sides.flat().some((match) => isPattern(match) || hasExpression(match))) return [];
  const meanings = (matches: Match[]): string => matches.flatMap(meaningOf).join();
  const isSame = new Set(sides.map(meanings)).size === 1;
  const folded = new Map(sides.flat().map((match) => [match, match.start.toLowerCase()]));
  return sides.flat().flatMap((match) => {
    if (!isPattern(match) && !hasExpression(match)) return [];
    const lacksValue = testsOf(match.test).some(({ holds, values }) => ![undefined, ...values].some(holds));
    if (lacksValue || (isPattern(match) && !sampleOfPattern(match)))
      return `${match.description} has an expression for which Plumbline could not find a matching request.`;
    if (isSame) return [];
    const start = match.start.toLowerCase();
    const rivals = sides.map((matches) =>
      matches.filter(
        (other) => start.startsWith(folded.get(other) ?? '') || folded.get(other)?.startsWith(start),
      ),
    );
    const isAlone = new Set(rivals.flat().map(({ test }) => canonicalJson(test))).size === 1;
    return isAlone || new Set(rivals.map(meanings)).size === 1
      ? []
      : `${match.description} matches by a pattern, and it or a rule that overlaps it changes. Only examples were compared.`;
  });
}
