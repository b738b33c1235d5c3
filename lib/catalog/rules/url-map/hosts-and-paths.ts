import { asString } from '@/lib/model/json';
import type { Path } from '@/lib/model/path';
import { error, removing, setTo, warning, type Findings, type QuickFix } from '../finding';
import type { Rule, Subject } from '../subject';
import { atRoot, isInUse, objectsIn, repeats, stringsIn } from '../values';
import { matchersOf, pathRulesOf } from './routes';

const MAX_PATH = 1024;
const HOST = /^(\*|(\*[.-][\w.-]*|[\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?)$/i;

function* hostsAreSound({ resource, behind }: Subject): Findings {
  const hosts = objectsIn(atRoot(resource), 'hostRules').flatMap((rule) => stringsIn(rule, 'hosts'));
  for (const { value, path } of hosts) {
    if (value.endsWith(':*') && HOST.test(value.slice(0, -2)))
      yield warning(
        'host-any-port',
        path,
        'Google does not document * as a port.',
        'Name each port to be safe.',
      );
    else if (!HOST.test(value))
      yield error(
        'host-pattern',
        path,
        value.includes('*')
          ? `In "${value}", * may only come first, followed by nothing, a dot or a hyphen.`
          : `"${value}" is not a host name.`,
        'Write a host such as example.com, *.example.com or example.com:8080.',
      );
    else if (behind.proxylessGrpc && value.includes('*'))
      yield (behind.grpcFrontend ? error : warning)(
        'proxyless-wildcard-host',
        path,
        'Proxyless gRPC clients cannot match a wildcard host.',
        'Name each host in full.',
      );
  }
  for (const { value, path } of repeats(hosts, (host) => host.value.toLowerCase()))
    yield error(
      'host-once',
      path,
      `${value} is already in a host rule of this map.`,
      'Keep it in one rule.',
      removing(`Remove ${value} here`, path),
    );
}

function* hostRulesNameAMatcher({ resource }: Subject): Findings {
  const matchers = matchersOf(resource);
  for (const { value, path } of repeats(matchers, (matcher) => asString(matcher.value.name)))
    yield error(
      'matcher-name-once',
      [...path, 'name'],
      `Another matcher is called ${value.name}.`,
      'Give each its own name.',
    );
  const names = new Set(matchers.map(({ value }) => value.name));
  for (const { value, path } of objectsIn(atRoot(resource), 'hostRules'))
    if (typeof value.pathMatcher === 'string' && !names.has(value.pathMatcher))
      yield error(
        'matcher-exists',
        [...path, 'pathMatcher'],
        `This map has no matcher called "${value.pathMatcher}".`,
        'Choose one of its matchers, or add one with that name.',
      );
}

function* oneSortOfRule({ resource }: Subject): Findings {
  const matchers = matchersOf(resource);
  const withRoutes = matchers.filter(({ value }) => isInUse(value.routeRules));
  const withBoth = withRoutes.filter(({ value }) => isInUse(value.pathRules));
  for (const { path } of withBoth)
    yield error(
      'path-or-route-rules',
      [...path, 'routeRules'],
      'A matcher has pathRules or routeRules, not both.',
      'Write the path rules as route rules with a prefix or full path match.',
    ).against([...path, 'pathRules']);
  if (
    withBoth.length === 0 &&
    withRoutes.length > 0 &&
    matchers.some(({ value }) => isInUse(value.pathRules))
  )
    yield warning(
      'path-or-route-rules-in-map',
      [...withRoutes[0].path, 'routeRules'],
      "Another matcher uses path rules. Google's guides say that a map uses one kind of rule throughout; its API reference does not.",
      'Use route rules in every matcher to be safe.',
    );
}

function* pathsAreSound({ resource }: Subject): Findings {
  for (const matcher of matchersOf(resource)) {
    const paths = pathRulesOf(matcher).flatMap((rule) => stringsIn(rule, 'paths'));
    for (const { value, path } of paths) {
      const fault = faultOfPath(value);
      if (fault)
        yield error(
          'path-pattern',
          path,
          `"${value}" ${fault}.`,
          'Write a path such as /video or /video/*.',
          mended(path, value),
        );
    }
    for (const { value, path } of repeats(paths, (written) => written.value))
      yield error(
        'path-once',
        path,
        `${value} is already in a rule of this matcher.`,
        'Keep it in one rule.',
        removing(`Remove ${value} here`, path),
      );
  }
}

/** The one click for the usual slips: no leading slash, and `/video*`. */
function mended(at: Path, written: string): QuickFix | undefined {
  const path = written.replace(/^\/?/, '/').replace(/([^/*])\*$/, '$1/*');
  return faultOfPath(path) ? undefined : setTo(at, path, `Use ${path}`);
}

function faultOfPath(path: string): string | undefined {
  if (!path.startsWith('/')) return 'does not start with /';
  if (path.length > MAX_PATH) return `is longer than ${MAX_PATH} characters`;
  if (/[?#]/.test(path)) return 'contains ? or #, but the query and the fragment are not part of the path';
  if (path.replace(/\/\*$/, '').includes('*')) return 'has a * that is not at the end, after a /';
  return undefined;
}

export const HOST_AND_PATH_RULES: Rule[] = [
  hostsAreSound,
  hostRulesNameAMatcher,
  oneSortOfRule,
  pathsAreSound,
];
