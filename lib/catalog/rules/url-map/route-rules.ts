import { asString, type JsonObject } from '@/lib/model/json';
import { listed, toNumber } from '../../values';
import { error, exclusive, removing, setTo, warning, type Findings } from '../finding';
import type { Rule, Subject } from '../subject';
import { child, isGiven, objectsIn, repeats, type Located } from '../values';
import { parsePathTemplate, variablesOfRewrite } from './path-template';
import {
  actionOf,
  matchersOf,
  matchRulesOf,
  PATH_MATCHES,
  priorityOf,
  routeRulesOf,
  routesOf,
} from './routes';

const HEADER_TESTS = ['exactMatch', 'prefixMatch', 'suffixMatch', 'regexMatch', 'presentMatch', 'rangeMatch'];
const PARAMETER_TESTS = ['exactMatch', 'regexMatch', 'presentMatch'];

const allMatchRules = ({ resource }: Subject): Located[] => matchersOf(resource).flatMap(matchRulesOf);

function* prioritiesAreUnique({ resource }: Subject): Findings {
  for (const matcher of matchersOf(resource))
    for (const rule of repeats(routeRulesOf(matcher), priorityOf))
      yield error(
        'priority-once',
        [...rule.path, 'priority'],
        `Another route rule of this matcher has priority ${priorityOf(rule)}.`,
        'Give each rule its own priority. The lowest number is tried first.',
      );
}

function* onePathMatch(subject: Subject): Findings {
  for (const { value, path } of allMatchRules(subject)) {
    const given = PATH_MATCHES.filter((key) => value[key]);
    if (given.length > 1)
      yield exclusive(
        'one-path-match',
        path,
        given.toReversed(),
        'Keep one, and put the other in a match rule of its own.',
      );
    const prefix = asString(value.prefixMatch) ?? '';
    const prefixPath = [...path, 'prefixMatch'];
    if (prefix.endsWith('*'))
      yield warning(
        'prefix-star-is-literal',
        prefixPath,
        'In a prefix, * is an ordinary character and not a wildcard.',
        'Leave it out: a prefix already matches whatever follows it.',
        setTo(prefixPath, prefix.slice(0, -1)),
      );
    if (value.regexMatch && value.ignoreCase === true)
      yield error(
        'regex-without-ignore-case',
        [...path, 'ignoreCase'],
        'ignoreCase cannot be used with a regular expression.',
        'Turn it off, and allow for both cases in the expression.',
        removing('Turn it off', [...path, 'ignoreCase']),
      ).against([...path, 'regexMatch']);
  }
}

function* oneTestForEachValue(subject: Subject): Findings {
  for (const rule of allMatchRules(subject)) {
    for (const header of objectsIn(rule, 'headerMatches')) {
      yield* oneTest(header, HEADER_TESTS);
      const range = child(header, 'rangeMatch');
      if ((toNumber(range.value.rangeStart) ?? 0) >= (toNumber(range.value.rangeEnd) ?? Infinity))
        yield warning(
          'empty-range',
          range.path,
          'No number is in this range: its end is excluded.',
          'Make the end greater than the start.',
        );
    }
    for (const parameter of objectsIn(rule, 'queryParameterMatches'))
      yield* oneTest(parameter, PARAMETER_TESTS);
  }
}

function* oneTest({ value, path }: Located, tests: string[]): Findings {
  // Exported configurations spell the tests that are not in use as empty text or false.
  const given = tests.filter((key) => value[key]);
  if (given.length > 1)
    yield exclusive(
      'one-value-match',
      path,
      given.toReversed(),
      'Keep one, and put the other in a match of its own.',
    );
  if (!tests.some((key) => isGiven(value[key])))
    yield error(
      'one-value-match',
      path,
      'This match has no condition.',
      `Set one of ${listed(tests, 'or')}.`,
    );
}

function* templatesAreSound(subject: Subject): Findings {
  for (const { value, path } of allMatchRules(subject)) {
    const text = asString(value.pathTemplateMatch);
    const template = text ? parsePathTemplate(text) : undefined;
    if (template && 'error' in template)
      yield error(
        'path-template',
        [...path, 'pathTemplateMatch'],
        `The template ${template.error}.`,
        'Write a template such as /videos/{id}/{rest=**}.',
      );
  }
}

function* rewriteUsesMatchedVariables({ resource }: Subject): Findings {
  for (const route of routesOf(resource)) {
    const rewrite = child(actionOf(route), 'urlRewrite');
    const text = asString(rewrite.value.pathTemplateRewrite);
    if (!text) continue;
    const path = [...rewrite.path, 'pathTemplateRewrite'];
    const matches = objectsIn(route, 'matchRules').map(({ value }) => value);
    if (matches.length === 0 || matches.some((match) => !match.pathTemplateMatch)) {
      yield error(
        'rewrite-needs-template',
        path,
        'A template rewrite needs a pathTemplateMatch in every match rule of its route rule.',
        'Match by a template, or rewrite the prefix instead.',
      );
      continue;
    }
    const unknown = unmatchedVariable(text, matches);
    if (!text.startsWith('/'))
      yield error(
        'path-template',
        path,
        'The template does not start with /.',
        'Start it with /.',
        setTo(path, `/${text}`),
      );
    else if (unknown !== undefined)
      yield error(
        'rewrite-variable-matched',
        path,
        `The rewrite uses {${unknown}}, which the path template does not capture.`,
        'Use only variables that every template of this rule captures.',
      );
  }
}

function unmatchedVariable(rewrite: string, matches: JsonObject[]): string | undefined {
  const used = [...new Set(variablesOfRewrite(rewrite))];
  for (const match of matches) {
    const template = parsePathTemplate(asString(match.pathTemplateMatch) ?? '');
    const unknown = 'error' in template ? undefined : used.find((name) => !template.variables.includes(name));
    if (unknown !== undefined) return unknown;
  }
  return undefined;
}

const HIDDEN_FROM_PROXYLESS =
  /^(:.*|.*-bin|user-agent|(grpc-)?accept-encoding|(content|grpc)-encoding|grpc-previous-rpc-attempts|grpc-timeout)$/i;

function* proxylessClientsSeeTheHeader(subject: Subject): Findings {
  if (!subject.behind.proxylessGrpc) return;
  for (const { value, path } of allMatchRules(subject).flatMap((rule) => objectsIn(rule, 'headerMatches')))
    if (HIDDEN_FROM_PROXYLESS.test(asString(value.headerName) ?? ''))
      yield (subject.behind.grpcFrontend ? error : warning)(
        'proxyless-header',
        [...path, 'headerName'],
        `Proxyless gRPC clients cannot match the header ${value.headerName}.`,
        'Match content-type, or metadata of your own that is not binary.',
      );
}

export const ROUTE_RULE_RULES: Rule[] = [
  proxylessClientsSeeTheHeader,
  prioritiesAreUnique,
  onePathMatch,
  oneTestForEachValue,
  templatesAreSound,
  rewriteUsesMatchedVariables,
];
