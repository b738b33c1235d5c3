import type { Route } from '@/lib/catalog/rules/url-map/routes';
import { remembered } from '@/lib/catalog/rules/values';
import { asList, asObjects, asString, canonicalJson, type JsonObject } from '@/lib/model/json';
import { routeRulesByPriority } from './select-route';

/** The paths that earlier rules take, as a tree of characters, so that each look-up costs one pass over a path. */
interface Taken {
  next: Map<string, Taken>;
  /** The rule that takes every path that starts here, and the one that takes exactly this path. */
  prefix?: Route;
  exact?: Route;
}

const NO_CONDITIONS = conditionsOf({});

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

class EarlierMatches {
  private readonly identical = new Map<string, Route>();
  /** By the header and query conditions, and whether case is ignored. */
  private readonly trees = new Map<string, Taken>();

  add(match: JsonObject, rule: Route): void {
    const whole = canonicalJson(match);
    if (!this.identical.has(whole)) this.identical.set(whole, rule);
    if (match.regexMatch || match.pathTemplateMatch) return;
    const anyCase = match.ignoreCase === true;
    let node = branch(this.trees, `${anyCase} ${conditionsOf(match)}`);
    for (const character of fold(literalStartOf(match), anyCase)) node = branch(node.next, character);
    node[match.fullPathMatch ? 'exact' : 'prefix'] ??= rule;
  }

  ruleThatTakes(match: JsonObject): Route | undefined {
    const start = literalStartOf(match);
    // A rule that minds case does not cover one that ignores it, unless the path has no letters.
    const cases = match.ignoreCase === true && /[a-z]/i.test(start) ? [true] : [true, false];
    for (const conditions of new Set([NO_CONDITIONS, conditionsOf(match)]))
      for (const anyCase of cases) {
        const tree = this.trees.get(`${anyCase} ${conditions}`);
        const rule = follow(tree, fold(start, anyCase), Boolean(match.fullPathMatch));
        if (rule) return rule;
      }
    return this.identical.get(canonicalJson(match));
  }
}

function follow(tree: Taken | undefined, path: string, isWhole: boolean): Route | undefined {
  let node = tree;
  for (const character of path) {
    if (!node || node.prefix) break;
    node = node.next.get(character);
  }
  return node?.prefix ?? (isWhole ? node?.exact : undefined);
}

function branch(branches: Map<string, Taken>, key: string): Taken {
  const node = branches.get(key) ?? { next: new Map() };
  branches.set(key, node);
  return node;
}

const fold = (text: string, anyCase: boolean): string => (anyCase ? text.toLowerCase() : text);

/** What every path that this matches starts with. */
function literalStartOf({ fullPathMatch, regexMatch, pathTemplateMatch, prefixMatch }: JsonObject): string {
  if (fullPathMatch) return asString(fullPathMatch) ?? '/';
  if (regexMatch) return '/';
  return asString(pathTemplateMatch)?.split(/[{*]/)[0] || asString(prefixMatch) || '/';
}

function conditionsOf({ headerMatches, queryParameterMatches, metadataFilters }: JsonObject): string {
  return canonicalJson([headerMatches, queryParameterMatches, metadataFilters].map(asList));
}
