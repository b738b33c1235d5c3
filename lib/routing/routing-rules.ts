import { referencesOf } from '@/lib/catalog/graph/references';
import { error, removing, setTo, warning, type Findings } from '@/lib/catalog/rules/finding';
import { isOnly, perRun, type Rule, type Subject } from '@/lib/catalog/rules/subject';
import { maxTestsOf } from '@/lib/catalog/rules/url-map/limits';
import { matchersOf, matchRulesOf, priorityOf } from '@/lib/catalog/rules/url-map/routes';
import { nounOf } from '@/lib/model/collections';
import { asList, asString } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { schemeOf } from '@/lib/model/load-balancer-types';
import { formatPath } from '@/lib/model/path';
import { remembered } from '@/lib/model/remembered';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { runMapTests } from './map-tests';
import { shadowedRules, unusedMatchers } from './shadowing';

/** Google saves an internal or mesh map whose tests fail. A map with no frontend is told by its services. */
function googleRunsTests({ resource, graph, types }: Subject): boolean {
  if (isOnly(types, 'GA', 'CA', 'RA')) return true;
  const services = referencesOf(resource).flatMap(({ link }) => graph.at(link) ?? []);
  if (services.length === 0) return types.includes('GA');
  return (
    !isOnly(types, 'IA', 'XA', 'SM') && services.every((service) => schemeOf(service).startsWith('EXTERNAL'))
  );
}

function* testsPass(subject: Subject): Findings {
  const { resource, types } = subject;
  if (asList(resource.tests).length > maxTestsOf(types)) return;
  // Where the type is not known, a test has failed only if it fails whether or not the port counts.
  const readings = isOnly(types, 'CA') ? [true] : types.includes('CA') ? [true, false] : [false];
  const runs = readings.map((classic) => runMapTests(resource, { classic }));
  for (const [position, { index, failure }] of runs[0].entries())
    if (failure && runs.every((run) => run[position].failure)) {
      const isRefused = googleRunsTests(subject);
      const found = (isRefused ? error : warning)(
        'url-map-test',
        ['tests', index, failure.field],
        failure.message,
        `Correct the routing or the test.${isRefused ? ' Google refuses a map whose test fails.' : ''}`,
      );
      yield failure.against ? found.against(['tests', index, failure.against]) : found;
    }
}

function* matchersAreUsed({ resource }: Subject): Findings {
  for (const { value, path } of unusedMatchers(resource))
    yield warning(
      'unused-matcher',
      path,
      `No host rule leads to matcher ${asString(value.name) ?? ''}, so its rules can never match.`,
      'Add a host rule for it (the host * takes every request), or remove it.',
      removing('Remove the matcher', path),
    );
}

function* routeRulesCanMatch({ resource }: Subject): Findings {
  for (const matcher of matchersOf(resource)) {
    for (const [rule, earlier] of shadowedRules(matcher))
      if (priorityOf(rule) !== priorityOf(earlier))
        yield warning(
          'unreachable-rule',
          rule.path,
          `Route rule ${priorityOf(rule)} can never match: rule ${priorityOf(earlier)} is tried first and matches all its requests.`,
          `Give it a priority below ${priorityOf(earlier)}, narrow the earlier rule, or remove it.`,
          removing('Remove the rule', rule.path),
        );
    for (const { value, path } of matchRulesOf(matcher)) {
      const key = ['fullPathMatch', 'prefixMatch'].find((name) => /[?#]/.test(asString(value[name]) ?? ''));
      const whole = asString(value.fullPathMatch);
      if (key)
        yield warning(
          'unreachable-rule',
          [...path, key],
          'This can never match: the query and the fragment are not part of the path.',
          'Match the path alone, and add a query parameter match.',
        );
      else if (whole && !whole.startsWith('/'))
        yield warning(
          'unreachable-rule',
          [...path, 'fullPathMatch'],
          'This can never match: every path starts with /.',
          'Start it with /.',
          setTo([...path, 'fullPathMatch'], `/${whole}`, `Use /${whole}`),
        );
    }
  }
}

/** The links that a URL map can really send a request to: not those in its tests or in rules that never match. */
const reachedBy = remembered((urlMap: Resource): Set<Link> => {
  const shadowed = matchersOf(urlMap).flatMap((matcher) => [...shadowedRules(matcher).keys()]);
  const dead = new Set([...unusedMatchers(urlMap), ...shadowed].map(({ path }) => formatPath(path)));
  const reached = referencesOf(urlMap)
    .filter(({ path }) => path[0] !== 'tests')
    .filter(
      ({ path }) => dead.size === 0 || ![2, 4].some((depth) => dead.has(formatPath(path.slice(0, depth)))),
    );
  return new Set(reached.map(({ link }) => link));
});

const holdsRouting = perRun(({ document }) =>
  document.resources.some((resource) => ['forwardingRules', 'urlMaps'].includes(collectionOf(resource))),
);

function* somethingReachesIt({ resource, graph, inputs }: Subject): Findings {
  const link = linkOf(resource);
  if (!holdsRouting(inputs)) return;
  const users = graph.usersOf(link);
  if (users.some((user) => collectionOf(user) !== 'urlMaps' || reachedBy(user).has(link))) return;
  const noun = nounOf(collectionOf(resource));
  yield warning(
    'unreachable-service',
    [],
    users.length > 0
      ? `No rule that can match sends requests to this ${noun}.`
      : `Nothing sends requests to this ${noun}.`,
    'Route a host or path to it, or remove it.',
  );
}

const ROUTING_RULES = new Map<string, Rule[]>([
  ['urlMaps', [testsPass, matchersAreUsed, routeRulesCanMatch]],
  ['backendServices', [somethingReachesIt]],
  ['backendBuckets', [somethingReachesIt]],
]);

/** The rules that need the route evaluator. */
export const routingRulesFor = (collection: string): Rule[] => ROUTING_RULES.get(collection) ?? [];
