import { RE2JS } from 're2js';
import { invalidParameter } from '../errors';
import { valueAt, type Body } from '../json';

type Test = (body: Body) => boolean;

const LONGEST_FILTER = 2000;
const TOKEN = /"[^"]*"|'[^']*'|!=|<=|>=|[()=<>:]|[^\s()=<>:!"']+|\S/g;
const REGEX_TERM = /^([\w.]+)\s+(eq|ne)\s+(.+)$/;

const unquote = (value: string): string => value.replace(/^(["'])(.*)\1$/, '$2');

function order(actual: string, wanted: string): number {
  const difference = Number(actual) - Number(wanted);
  return Number.isNaN(difference) ? Number(actual > wanted) - Number(actual < wanted) : difference;
}

const isLike = (actual: string, wanted: string): boolean =>
  wanted.endsWith('*') ? actual.startsWith(wanted.slice(0, -1)) : actual === wanted;

const COMPARISONS = new Map<string, (actual: string, wanted: string) => boolean>([
  ['=', isLike],
  [':', (actual, wanted) => wanted === '*' || actual.includes(wanted)],
  ['<', (actual, wanted) => order(actual, wanted) < 0],
  ['>', (actual, wanted) => order(actual, wanted) > 0],
  ['<=', (actual, wanted) => order(actual, wanted) <= 0],
  ['>=', (actual, wanted) => order(actual, wanted) >= 0],
]);

function fieldTest(field: string, matches: (actual: string) => boolean, isNegated: boolean): Test {
  return (body) =>
    [valueAt(body, field) ?? []]
      .flat()
      .some((value) => matches(typeof value === 'object' ? '' : String(value))) !== isNegated;
}

/** The older form, `name eq web-.*`, alone or as several terms in brackets. It cannot mix with the newer. */
function regexFilter(filter: string): Test | undefined {
  const terms = filter.startsWith('(') ? filter.slice(1, -1).split(/\)\s*\((?=[\w.]+\s)/) : [filter];
  const tests: Test[] = [];
  for (const term of terms) {
    const match = REGEX_TERM.exec(term.trim());
    if (!match) return undefined;
    const pattern = RE2JS.compile(unquote(match[3]));
    tests.push(fieldTest(match[1], (actual) => pattern.matches(actual), match[2] === 'ne'));
  }
  return (body) => tests.every((test) => test(body));
}

/** Comparisons joined by AND (or nothing) and OR, which binds more tightly. */
function comparisonFilter(filter: string): Test {
  const tokens = [...(filter.match(TOKEN) ?? [])].reverse();
  const take = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;

  function term(): Test {
    if (take('(')) {
      const inner = conjunction();
      if (!take(')')) throw new SyntaxError();
      return inner;
    }
    const [field, operator, value] = [tokens.pop(), tokens.pop(), tokens.pop()];
    const compare = COMPARISONS.get(operator === '!=' ? '=' : (operator ?? ''));
    if (!field || !compare || value === undefined) throw new SyntaxError();
    const wanted = unquote(value);
    return fieldTest(field, (actual) => compare(actual, wanted), operator === '!=');
  }
  function disjunction(): Test {
    const tests = [term()];
    while (take('OR')) tests.push(term());
    return (body) => tests.some((test) => test(body));
  }
  function conjunction(): Test {
    const tests = [disjunction()];
    while (take('AND') || (tokens.length && tokens.at(-1) !== ')')) tests.push(disjunction());
    return (body) => tests.every((test) => test(body));
  }

  const test = conjunction();
  if (tokens.length) throw new SyntaxError();
  return test;
}

export function parseFilter(given: string | null): Test {
  const filter = given?.trim();
  if (!filter) return () => true;
  if (filter.length > LONGEST_FILTER) {
    throw invalidParameter('filter', filter, `Must be at most ${LONGEST_FILTER} characters.`);
  }
  try {
    return regexFilter(filter) ?? comparisonFilter(filter);
  } catch {
    throw invalidParameter('filter', filter, 'Invalid list filter expression.');
  }
}
