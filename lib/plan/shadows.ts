// A rule that is written and that no request reaches. It changes no journey, so comparing journeys cannot find it.
import { isDefaultRule, pathOfRule, ruleName, rulesOf, type PolicyRule } from '@/lib/armor/rules';
import { shadowsOver, type Shadow } from '@/lib/armor/shadows';
import { anchor } from '@/lib/catalog/keyed-path';
import { matchersOf, priorityOf, routeRulesOf, pathRulesOf } from '@/lib/catalog/rules/url-map/routes';
import type { FieldChange } from '@/lib/diff/diff';
import { PathSet } from '@/lib/diff/path-set';
import { Named, named, some } from '@/lib/journey/finding';
import type { Path } from '@/lib/model/path';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { capitalised } from '@/lib/model/words';
import { shadowedRules, unusedMatchers } from '@/lib/routing/shadowing';
import type { Plan, Risk, Step } from './types';

type Found = Required<Pick<Plan, 'summary' | 'risks' | 'unchecked'>>;

/** Judges the rules that a plan adds or changes in the resources as it leaves them, hand edits included. */
export function shadowsOf(steps: Step[], changes: FieldChange[]): Found {
  const results = new Map(steps.filter(({ wait }) => !wait).map((step) => [step.resource, step.result]));
  const written = PathSet.byResource(changes);
  const found: Found = { summary: [], risks: [], unchecked: [] };
  for (const [link, result] of results) {
    const paths = written.get(link);
    if (!result || !paths) continue;
    if (collectionOf(result) === 'urlMaps') found.risks.push(...deadRoutes(result, paths));
    if (collectionOf(result) === 'securityPolicies') judgePolicy(result, paths, found);
  }
  return found;
}

const dead = (resource: Resource, message: string): Risk => ({
  kind: 'rule-shadowed',
  resource: linkOf(resource),
  message,
});

function judgePolicy(policy: Resource, paths: PathSet, found: Found): void {
  const name = named(linkOf(policy));
  // A new policy must have a default rule, wanted or not.
  const isAskedFor = (rule: PolicyRule): boolean => !isDefaultRule(rule) || !paths.has('');
  const rules = rulesOf(policy).filter((rule) => paths.overlaps(pathOfRule(rule)) && isAskedFor(rule));
  const { shadows, unjudged } = shadowsOver(policy, rules);
  const repeats = shadows.filter(({ isAlike }) => isAlike);
  if (repeats.length > 0)
    found.summary.push(
      `For now, ${some(repeats.map(({ rule }) => ruleName(rule)))} ${repeats.length > 1 ? 'add' : 'adds'} nothing to ${some(repeats.flatMap(({ takers }) => takers.map(ruleName)))}: the same requests get the same treatment.`,
    );
  for (const shadow of shadows) if (!shadow.isAlike) found.risks.push(dead(policy, inWords(shadow, name)));
  if (unjudged.length > 0)
    found.unchecked.push(
      `${Named(linkOf(policy))} is too large to check that requests reach ${some(unjudged.map(ruleName))}.`,
    );
}

function inWords({ rule, takers, ranges }: Shadow, policy: string): string {
  const earlier = `${some(takers.map(ruleName))} ${takers.length > 1 ? 'match' : 'matches'}`;
  const fix = isDefaultRule(rule)
    ? 'Narrow or remove what comes before it.'
    : `Put it ahead of ${ruleName(takers[0])}.`;
  return ranges
    ? `${capitalised(ruleName(rule))} of ${policy} will never match ${some(ranges)}: ${earlier} those requests first. ${fix}`
    : `${capitalised(ruleName(rule))} of ${policy} will never match: ${earlier} all its requests first. ${fix}`;
}

function* deadRoutes(urlMap: Resource, paths: PathSet): Generator<Risk> {
  const name = named(linkOf(urlMap));
  // An item with no key of its own is compared with its whole list.
  const isWritten = ({ path }: { path: Path }): boolean =>
    paths.overlaps(anchor(urlMap, path) ?? anchor(urlMap, path.slice(0, -1)) ?? '');
  const unused = unusedMatchers(urlMap);
  for (const matcher of matchersOf(urlMap).filter(isWritten)) {
    const place = `matcher ${String(matcher.value.name)} of ${name}`;
    if (!unused.includes(matcher)) {
      for (const [rule, earlier] of shadowedRules(matcher))
        if (isWritten(rule))
          yield dead(
            urlMap,
            `Route rule ${priorityOf(rule)} in ${place} will never match: rule ${priorityOf(earlier)} matches all its requests first. Put it ahead of rule ${priorityOf(earlier)}.`,
          );
    } else if ([...routeRulesOf(matcher), ...pathRulesOf(matcher)].some(isWritten))
      yield dead(urlMap, `No host rule leads to ${place}, so its rules will never match. Add a host rule.`);
  }
}
