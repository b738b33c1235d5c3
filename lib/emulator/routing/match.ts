import { RE2JS } from 're2js';
import { object, objects, text, type Body } from '../json';

export type Request = { host: string; path: string; query: string; headers: Map<string, string> };

/** What a rule matched: the part of the path that a prefix rewrite replaces, and a template's variables. */
export type Match = { prefix: string; variables?: Map<string, string> };

const matchesRegex = (pattern: string, value: string): boolean => RE2JS.compile(pattern).matches(value);

function matchTemplate(template: string, path: string): Match | undefined {
  const names: string[] = [];
  const wildcards = (part: string): string =>
    part.replace(/\*\*|\*|[^*]+/g, (token) =>
      token === '**' ? '.*' : token === '*' ? '[^/]+' : RE2JS.quote(token),
    );
  const pattern = template.replace(
    /\{(\w+)(?:=([^{}]*))?}|[^{]+|\{/g,
    (whole, name?: string, shape = '*') => {
      if (!name) return wildcards(whole);
      names.push(name);
      return `(${wildcards(shape)})`;
    },
  );
  const matcher = RE2JS.compile(pattern).matcher(path);
  if (!matcher.matches()) return undefined;
  return {
    prefix: path,
    variables: new Map(names.map((name, index) => [name, matcher.group(index + 1) ?? ''])),
  };
}

function matchPath(rule: Body, path: string): Match | undefined {
  const fold = (value: string): string => (rule.ignoreCase ? value.toLowerCase() : value);
  if (rule.pathTemplateMatch) return matchTemplate(text(rule.pathTemplateMatch), path);
  if (rule.regexMatch) return matchesRegex(text(rule.regexMatch), path) ? { prefix: path } : undefined;
  if (rule.fullPathMatch) return fold(path) === fold(text(rule.fullPathMatch)) ? { prefix: path } : undefined;
  const prefix = text(rule.prefixMatch);
  return fold(path).startsWith(fold(prefix)) ? { prefix } : undefined;
}

function matchesValue(rule: Body, value: string | undefined): boolean {
  if (value === undefined) return rule.presentMatch === false;
  if (rule.exactMatch !== undefined) return value === rule.exactMatch;
  if (rule.prefixMatch !== undefined) return value.startsWith(text(rule.prefixMatch));
  if (rule.suffixMatch !== undefined) return value.endsWith(text(rule.suffixMatch));
  if (rule.regexMatch !== undefined) return matchesRegex(text(rule.regexMatch), value);
  if (!rule.rangeMatch) return rule.presentMatch !== false;
  const { rangeStart, rangeEnd } = object(rule.rangeMatch);
  return (
    /^-?\d+$/.test(value) && Number(value) >= Number(rangeStart ?? 0) && Number(value) < Number(rangeEnd ?? 0)
  );
}

/** One entry of a route rule's `matchRules`: its path, headers and query parameters must all match. */
export function matchRule(rule: Body, request: Request): Match | undefined {
  const parameters = new URLSearchParams(request.query);
  const headersMatch = objects(rule.headerMatches).every(
    (header) =>
      matchesValue(header, request.headers.get(text(header.headerName).toLowerCase())) !==
      Boolean(header.invertMatch),
  );
  const queryMatches = objects(rule.queryParameterMatches).every((parameter) =>
    matchesValue(parameter, parameters.get(text(parameter.name)) ?? undefined),
  );
  return headersMatch && queryMatches ? matchPath(rule, request.path) : undefined;
}
