import { matchersOf, type Route } from '@/lib/catalog/rules/url-map/routes';
import { asList, asObjects, asString, canonicalJson, type JsonObject } from '@/lib/model/json';
import { remembered } from '@/lib/model/remembered';
import type { Resource } from '@/lib/model/resource';
import { routeRulesByPriority } from './match-index';

/** The paths that earlier rules take. A look-up tries each length that some prefix has. */
interface Taken {
  exact: Map<string, Route>;
  prefixes: Map<string, Route>;
  lengths: Set<number>;
}

/**
 * The route rules that can never match, each with an earlier rule that takes its requests. It proves what it
 * reports and no more: a rule that only a regular expression or several narrower rules cover is not found.
 */
export const shadowedRules = remembered((matcher: Route): Map<Route, Route> => {
  const shadowed = new Map<Route, Route>();
  const earlier = new EarlierMatches();
  for (const rule of routeRulesByPriority(matcher)) {
    const written = asObjects(rule.value.matchRules);
    const matches = written.length > 0 ? written : [{}];
    const [first, ...rest] = matches.map((match) => earlier.ruleThatTakes(match));
    if (first && rest.every(Boolean)) shadowed.set(rule, first);
    for (const match of matches) earlier.add(match, rule);
  }
  return shadowed;
});

export function unusedMatchers(urlMap: Resource): Route[] {
  const named = new Set(asObjects(urlMap.hostRules).map((rule) => rule.pathMatcher));
  return matchersOf(urlMap).filter(({ value }) => !named.has(value.name));
}

class EarlierMatches {
  private readonly patterns = new Map<string, Route>();
  /** By the header and query conditions, and whether case is ignored. */
  private readonly taken = new Map<string, Taken>();

  add(match: JsonObject, rule: Route): void {
    const [conditions] = conditionsOf(match);
    const pattern = patternOf(match);
    if (pattern) return keepFirst(this.patterns, conditions + pattern, rule);
    const anyCase = match.ignoreCase === true;
    const key = `${anyCase} ${conditions}`;
    const taken = this.taken.get(key) ?? { exact: new Map(), prefixes: new Map(), lengths: new Set() };
    this.taken.set(key, taken);
    const path = fold(literalStartOf(match), anyCase);
    keepFirst(match.fullPathMatch ? taken.exact : taken.prefixes, path, rule);
    if (!match.fullPathMatch) taken.lengths.add(path.length);
  }

  ruleThatTakes(match: JsonObject): Route | undefined {
    const start = literalStartOf(match);
    const pattern = patternOf(match);
    // A rule that minds case does not cover one that ignores it, unless the path has no letters.
    const cases = match.ignoreCase === true && /[a-z]/i.test(start) ? [true] : [true, false];
    for (const conditions of conditionsOf(match)) {
      for (const anyCase of cases) {
        const taken = this.taken.get(`${anyCase} ${conditions}`);
        const rule = taken && takerOf(taken, fold(start, anyCase), Boolean(match.fullPathMatch));
        if (rule) return rule;
      }
      const same = pattern && this.patterns.get(conditions + pattern);
      if (same) return same;
    }
    return undefined;
  }
}

function keepFirst(rules: Map<string, Route>, key: string, rule: Route): void {
  if (!rules.has(key)) rules.set(key, rule);
}

function takerOf({ exact, prefixes, lengths }: Taken, path: string, isWhole: boolean): Route | undefined {
  for (const length of lengths) {
    const rule = length <= path.length && prefixes.get(path.slice(0, length));
    if (rule) return rule;
  }
  return isWhole ? exact.get(path) : undefined;
}

/** An expression or a template, unless it is only a prefix in disguise, such as `.*` or `/static/**`. */
function patternOf({ regexMatch, pathTemplateMatch }: JsonObject): string | undefined {
  const [regex, template] = [asString(regexMatch), asString(pathTemplateMatch)];
  if (regex) return /^\^?\/?\.\*\$?$/.test(regex) ? undefined : `regex ${regex}`;
  return !template || /^[^{*]*\/(\*\*|\{\w+=\*\*\})$/.test(template) ? undefined : `template ${template}`;
}

const fold = (text: string, anyCase: boolean): string => (anyCase ? text.toLowerCase() : text);

/** What every path that this matches starts with. */
function literalStartOf({ fullPathMatch, regexMatch, pathTemplateMatch, prefixMatch }: JsonObject): string {
  if (fullPathMatch) return asString(fullPathMatch) ?? '/';
  if (regexMatch) return '/';
  return asString(pathTemplateMatch)?.split(/[{*]/)[0] || asString(prefixMatch) || '/';
}

/** A match's conditions as one text, and then those of the broader matches that are looked for: each alone, and none. */
const conditionsOf = remembered((match: JsonObject): string[] => {
  const each = ['headerMatches', 'queryParameterMatches', 'metadataFilters']
    .flatMap((key) => asList(match[key]).map((test) => key + canonicalJson(test)))
    .sort();
  return [...new Set([each.join(), ...each, ''])];
});
