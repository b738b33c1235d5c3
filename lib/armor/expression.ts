import { Environment, ParseError, type ASTNode } from '@marcbachmann/cel-js';
import { nearMiss } from '@/lib/catalog/near-miss';
import { parseRange, rangeHolds } from '@/lib/catalog/rules/frontend/addressing';
import { compileRegex } from '@/lib/routing/regex';

// Cloud Armor's rules language is a part of CEL, with attributes and functions of its own.

const MOST_CHARACTERS = 2048;
const MOST_SUBEXPRESSIONS = 10;
const LONGEST_SUBEXPRESSION = 1024;

const ATTRIBUTES = {
  origin: {
    ip: 'string',
    user_ip: 'string',
    region_code: 'string',
    asn: 'int',
    tls_ja3_fingerprint: 'string',
    tls_ja4_fingerprint: 'string',
  },
  request: {
    headers: 'map<string, string>',
    method: 'string',
    path: 'string',
    query: 'string',
    scheme: 'string',
  },
};

/** What is known of one request. An attribute that is left out is unknown. */
export type Attributes = { [Name in keyof typeof ATTRIBUTES]: Record<string, unknown> };

/** Collects what one evaluation needed and could not have. */
let lacked = new Set<string>();

function lack(what: string): never {
  lacked.add(what);
  throw new Error(`Not known: ${what}`);
}

const decodeUrl = (text: string): string =>
  text.replaceAll('+', ' ').replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));

function decodeBase64(text: string): string {
  try {
    return atob(text.replaceAll('-', '+').replaceAll('_', '/'));
  } catch {
    return '';
  }
}

const signatures = (set: string): never =>
  lack(set.startsWith('sourceiplist') ? `the address list ${set}` : `the WAF signatures of ${set}`);

type Evaluator = { run(node: ASTNode, context: unknown): unknown };
type Checker = { check(node: ASTNode, context: unknown): unknown; getType(name: string): unknown };

function withFunctions(environment: Environment): Environment {
  const functions: Record<string, (...values: string[]) => unknown> = {
    'inIpRange(string, string): bool': (ip, range) => rangeHolds(range, ip),
    'string.MATCHES(string): bool': (text, pattern) => compileRegex(pattern)?.matcher(text).find() ?? false,
    'string.lower(): string': (text) => text.toLowerCase(),
    'string.upper(): string': (text) => text.toUpperCase(),
    'string.base64Decode(): string': decodeBase64,
    'string.urlDecode(): string': decodeUrl,
    'string.urlDecodeUni(): string': () => lack('the result of urlDecodeUni'),
    'string.utf8ToUnicode(): string': () => lack('the result of utf8ToUnicode'),
    'evaluateAdaptiveProtection(string): bool': () => lack('what Adaptive Protection has learnt'),
    'evaluateAdaptiveProtectionAutoDeploy(): bool': () => lack('what Adaptive Protection has learnt'),
  };
  const lookups = {
    evaluatePreconfiguredWaf: signatures,
    evaluatePreconfiguredExpr: signatures,
    evaluateThreatIntelligence: (feed: string) => lack(`the threat feed ${feed}`),
    evaluateAddressGroup: (group: string) => lack(`the address group ${group}`),
    evaluateOrganizationAddressGroup: (group: string) => lack(`the address group ${group}`),
  };
  for (const [name, handler] of Object.entries(lookups))
    for (const more of ['', ', dyn', ', dyn, dyn']) functions[`${name}(string${more}): bool`] = handler;
  for (const [signature, handler] of Object.entries(functions))
    environment.registerFunction(signature, handler);
  return environment.registerFunction('HAS(ast): bool', ({ args: [node] }: { args: ASTNode[] }) => ({
    async: false,
    typeCheck(checker: Checker, _macro: unknown, context: unknown) {
      checker.check(node, context);
      return checker.getType('bool');
    },
    evaluate(evaluator: Evaluator, _macro: unknown, context: unknown) {
      if (node.op !== '[]' && node.op !== '.') return lack('the result of has()');
      const key = node.op === '.' ? node.args[1] : evaluator.run(node.args[1], context);
      const holder = evaluator.run(node.args[0], context);
      return holder instanceof Map ? holder.has(key) : evaluator.run(node, context) !== undefined;
    },
  }));
}

const OPTIONS = { homogeneousAggregateLiterals: false };

let environments: { typed: Environment; untyped: Environment } | undefined;

const environmentsOf = (): NonNullable<typeof environments> =>
  (environments ??= {
    typed: withFunctions(new Environment(OPTIONS))
      .registerVariable({ name: 'origin', schema: ATTRIBUTES.origin })
      .registerVariable({ name: 'request', schema: ATTRIBUTES.request })
      .registerVariable('token', 'dyn'),
    untyped: withFunctions(new Environment({ ...OPTIONS, unlistedVariablesAreDyn: true })),
  });

const TOKENS = /[rR](?:'[^']*'|"[^"]*")|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\w+/g;

/** Google's `has` takes a map's key, and its `matches` is RE2's. The library's cannot be replaced, so ours are capitals. */
const withOwnCalls = (text: string): string =>
  text.replace(TOKENS, (token) => (token === 'has' || token === 'matches' ? token.toUpperCase() : token));

/** An error is what Google is sure to refuse. Its language grows, so a name that is not known here is a warning. */
export type ExpressionFault = { severity: 'error' | 'warning'; message: string; fix: string };

export function faultIn(text: string): ExpressionFault | undefined {
  const refused = (message: string, fix: string): ExpressionFault => ({ severity: 'error', message, fix });
  if (text.length > MOST_CHARACTERS)
    return refused(
      `An expression can have at most ${MOST_CHARACTERS} characters.`,
      'Split it over two rules.',
    );
  let parsed;
  try {
    parsed = environmentsOf().typed.parse(withOwnCalls(text));
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const at = error.range?.start ?? text.length;
    const place = at < text.trimEnd().length ? `at character ${at + 1}` : 'at its end';
    // Google keeps the backslash of an escape that CEL lacks, such as \d in a regular expression.
    const severity = /escape/i.test(error.summary) ? 'warning' : 'error';
    const message = `The expression cannot be read ${place}: ${error.summary}.`;
    return { severity, message, fix: 'Check its quotes, brackets and operators. Write a backslash twice.' };
  }
  const parts = subexpressionsOf(parsed.ast);
  if (parts.length > MOST_SUBEXPRESSIONS)
    return refused(
      `The expression has ${parts.length} conditions, and Google takes ${MOST_SUBEXPRESSIONS} at most.`,
      'Split it over two rules.',
    );
  if (parts.some(({ start, end }) => end - start > LONGEST_SUBEXPRESSION))
    return refused(
      `One condition can have at most ${LONGEST_SUBEXPRESSION} characters.`,
      'Shorten it, or split it.',
    );
  for (const node of nodesIn(parsed.ast)) {
    const range = node.op === 'call' && node.args[0] === 'inIpRange' && literalOf(node.args[1][1]);
    if (range && !parseRange(range))
      return refused(`“${range}” is not an address or a range.`, 'Write it like 203.0.113.0/24.');
    const pattern = node.op === 'rcall' && node.args[0] === 'MATCHES' && literalOf(node.args[2][0]);
    if (pattern && !compileRegex(pattern))
      return refused(`“${pattern}” is not a regular expression in RE2’s syntax.`, 'RE2 has no lookahead.');
  }
  const { valid, type, error } = parsed.check();
  if (valid && type !== 'bool' && type !== 'dyn')
    return refused('The expression must be true or false.', 'Compare it with something, such as with ==.');
  if (valid) return undefined;
  const summary = error?.summary.replace(/\b(HAS|MATCHES)\b/, (name) => name.toLowerCase());
  return {
    severity: 'warning',
    message: `Plumbline does not understand this expression: ${summary}.`,
    fix: misspellingIn(parsed.ast) ?? 'Check its names and types. Google checks it when you propose.',
  };
}

const literalOf = (node: ASTNode | undefined): string | undefined =>
  node?.op === 'value' && typeof node.args === 'string' ? node.args : undefined;

const subexpressionsOf = (node: ASTNode): ASTNode[] =>
  node.op === '&&' || node.op === '||'
    ? node.args.flatMap(subexpressionsOf)
    : node.op === '!_'
      ? subexpressionsOf(node.args)
      : [node];

function nodesIn(node: ASTNode): ASTNode[] {
  const children = node.op === 'value' ? [] : ([node.args] as unknown[]).flat(3);
  return [node, ...children.flatMap((child) => (typeof child === 'object' ? nodesIn(child as ASTNode) : []))];
}

function misspellingIn(ast: ASTNode): string | undefined {
  const names = Object.entries(ATTRIBUTES).flatMap(([name, keys]) =>
    Object.keys(keys).map((key) => `${name}.${key}`),
  );
  const meant = nodesIn(ast)
    .flatMap((node) =>
      node.op === '.' && node.args[0].op === 'id' ? `${node.args[0].args}.${node.args[1]}` : [],
    )
    .filter((name) => !names.includes(name))
    .map((name) => nearMiss(name, names))
    .find(Boolean);
  return meant && `Did you mean ${meant}?`;
}

const UNKNOWN_ATTRIBUTES: Record<string, string> = {
  'origin.region_code': 'the client’s country',
  'origin.asn': 'the client’s network (ASN)',
  'origin.ip': 'the client’s address',
  token: 'reCAPTCHA’s verdict',
};

/** A map that reports a look-up of any key that it was not given. */
function known(name: string, values: Record<string, unknown>): Map<string, unknown> {
  const get = (key: string): unknown =>
    values[key] ?? lack(UNKNOWN_ATTRIBUTES[`${name}.${key}`] ?? UNKNOWN_ATTRIBUTES[name] ?? `${name}.${key}`);
  return Object.assign(new Map(Object.entries(values)), {
    get,
    has: (key: string) => get(key) !== undefined,
  });
}

/** Whether a request matches, or else what would have to be known. As at Google, an error is no match. */
export function evaluate(text: string, { origin, request }: Attributes): boolean | { needs: string[] } {
  if (faultIn(text)) return { needs: ['what its expression means'] };
  lacked = new Set();
  try {
    const context = {
      origin: known('origin', origin),
      request: known('request', request),
      token: known('token', {}),
    };
    return environmentsOf().untyped.evaluate(withOwnCalls(text), context) === true;
  } catch {
    return lacked.size > 0 && { needs: [...lacked] };
  }
}
