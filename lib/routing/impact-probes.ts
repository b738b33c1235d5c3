import { pathRulesOf, priorityOf, routeRulesOf, type Route } from '@/lib/catalog/rules/url-map/routes';
import { asObject, asObjects, asString, asStrings, type JsonObject } from '@/lib/model/json';
import { sampleOfRegex, sampleOfTemplate } from './impact-samples';
import { matchRule } from './match-rule';
import { requestOf } from './request';

export type Condition = { in: 'header' | 'query'; name: string; value: string };

/** A request that stands for all those that one rule takes. */
export type Probe = {
  /** The paths that it stands for, as people write them. */
  pattern: string;
  /** The same as a match rule. */
  pathTest: JsonObject;
  path: string;
  conditions: Condition[];
};

export const ANY_PATH: Probe = { pattern: '/*', pathTest: {}, path: '/example', conditions: [] };

/** `unsampled` names the rules for which no request could be worked out. */
export function probesOf(matcher: Route | undefined): { probes: Probe[]; unsampled: string[] } {
  if (!matcher) return { probes: [], unsampled: [] };
  const ofPathRules = pathRulesOf(matcher)
    .flatMap(({ value }) => asStrings(value.paths))
    .flatMap((path) =>
      probesOfMatch(path.endsWith('*') ? { prefixMatch: path.slice(0, -1) } : { fullPathMatch: path }),
    );
  const ofRouteRules = routeRulesOf(matcher).flatMap((rule) =>
    asObjects(rule.value.matchRules).map((match) => ({ rule, probes: probesOfMatch(match) })),
  );
  return {
    probes: [...ofPathRules, ...ofRouteRules.flatMap(({ probes }) => probes)],
    unsampled: ofRouteRules
      .filter(({ probes }) => probes.length === 0)
      .map(({ rule }) => `Route rule ${priorityOf(rule)} of matcher ${asString(matcher.value.name) ?? ''}`),
  };
}

function probesOfMatch({ headerMatches, queryParameterMatches, ...pathTest }: JsonObject): Probe[] {
  const [pattern, path] = pathOf(pathTest);
  const tests = [
    ...asObjects(headerMatches).map((test) => conditionOf('header', test.headerName, test)),
    ...asObjects(queryParameterMatches).map((test) => conditionOf('query', test.name, test)),
  ];
  if (path === undefined || !tests.every((test) => test !== undefined)) return [];

  // A negated test is met by sending nothing, and what it keeps out is worth a probe too.
  const all = tests.map(({ condition }) => condition);
  const needed = tests.filter(({ isNegated }) => !isNegated).map(({ condition }) => condition);
  const paths = [{ pattern, path }];
  if (pathTest.ignoreCase === true) paths.push({ pattern: pattern.toUpperCase(), path: path.toUpperCase() });
  return paths.flatMap((spelling) =>
    (needed.length < all.length ? [needed, all] : [all]).map((conditions) => ({
      ...spelling,
      pathTest,
      conditions,
    })),
  );
}

function pathOf(test: JsonObject): [pattern: string, path: string | undefined] {
  const full = asString(test.fullPathMatch);
  const regex = asString(test.regexMatch);
  const template = asString(test.pathTemplateMatch);
  if (full) return [full, full];
  if (template) return [template, sampleOfTemplate(template)];
  if (regex) {
    const sample = sampleOfRegex(regex);
    const path = sample?.startsWith('/') ? sample : sampleOfRegex(`/${regex}`);
    return [regex, path];
  }
  const prefix = asString(test.prefixMatch) || '/';
  return [`${prefix}*`, `${prefix}${prefix.endsWith('/') ? '' : '-'}example`];
}

function conditionOf(
  place: Condition['in'],
  name: JsonObject[string],
  test: JsonObject,
): { condition: Condition; isNegated: boolean } | undefined {
  const regex = asString(test.regexMatch);
  const compared = test.exactMatch || test.prefixMatch || test.suffixMatch;
  const start = test.rangeMatch && (asObject(test.rangeMatch).rangeStart ?? 0);
  const value = regex
    ? sampleOfRegex(regex)
    : String(compared || (start ?? (test.presentMatch ? 'any' : '')));
  if (value === undefined) return undefined;
  const written = asString(name) ?? '';
  const asksAbsence = value === '' && test.presentMatch === false;
  return {
    condition: { in: place, name: place === 'header' ? written.toLowerCase() : written, value },
    isNegated: asksAbsence !== (test.invertMatch === true),
  };
}

const takesPath = ({ pathTest }: Probe, path: string): boolean =>
  matchRule(pathTest, requestOf({ scheme: 'http', host: '', path, query: '' }, [])) !== undefined;

const sameName = (a: Condition, b: Condition): boolean => a.in === b.in && a.name === b.name;

/** Whether every request that `narrow` stands for is among those of `wide`. */
export const covers = (wide: Probe, narrow: Probe): boolean =>
  wide.conditions.every((one) =>
    narrow.conditions.some((other) => sameName(one, other) && one.value === other.value),
  ) && takesPath(wide, narrow.path);

/** Requests that meet a rule of each list at once. Only these show that two rules have changed places. */
export function* crossings(conditional: Probe[], others: Probe[]): Generator<Probe> {
  const merged = (first: Condition[], second: Condition[]): Condition[] => [
    ...first,
    ...second.filter((one) => !first.some((other) => sameName(one, other))),
  ];
  for (const probe of conditional)
    for (const other of probe.conditions.length > 0 ? others : []) {
      if (!takesPath(probe, other.path)) continue;
      const conditions = merged(probe.conditions, other.conditions);
      yield { ...other, conditions };
      if (conditions.length < probe.conditions.length + other.conditions.length)
        yield { ...other, conditions: merged(other.conditions, probe.conditions) };
    }
}
