import { nounOf } from '@/lib/model/collections';
import { asString, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { parseLink } from '@/lib/model/link';
import type { Path } from '@/lib/model/path';
import type { Syntax, ValueType } from './field';
import { DURATION_PARTS } from './fields/common';
import { repeats } from './rules/values';
import { FORMATS } from './syntax';
import { formatTyped, parseTyped } from './typed-values';
import { fieldIn, listed, toNumber } from './values';

/** What is wrong with a value as such. It never repeats the value, which may be a secret. */
export interface Fault {
  rule: string;
  /** Words that follow "must be". */
  expected: string;
  /** Where in the value, if not the whole of it. */
  within?: Path;
  /** What was surely meant. */
  meant?: Json;
}

type TypeOf<Kind extends ValueType['kind']> = ValueType & { kind: Kind };

const INT32_MAX = 2 ** 31 - 1;

const wrongType = (expected: string, meant?: Json): Fault[] => [{ rule: 'field-type', expected, meant }];
const wrongSyntax = (expected: string, within?: Path): Fault[] => [
  { rule: 'field-syntax', expected, within },
];

/** What a person would have meant by typing this into the form. */
function asTyped(type: ValueType, value: Json): Json | undefined {
  const typed = typeof value === 'object' ? undefined : parseTyped(type, String(value));
  return typed && 'value' in typed ? typed.value : undefined;
}

/** Looks at the value itself: the fields of a block and the items of a list are visited in their turn. */
export function faultsOf(type: ValueType, value: Json): Fault[] {
  switch (type.kind) {
    case 'boolean':
      return typeof value === 'boolean' ? [] : wrongType('true or false', asTyped(type, value));
    case 'string':
      return textFaults(type, value);
    case 'integer':
    case 'int64':
    case 'float':
      return numberFaults(type, value);
    case 'duration':
      return isObject(value)
        ? durationFaults(type, value)
        : wrongType('a duration, such as {seconds: 30}', asTyped(type, value));
    case 'enum':
      return typeof value === 'string' ? [] : wrongType('one of its choices, as text');
    case 'reference':
      return typeof value === 'string' ? referenceFaults(type, value) : wrongType('a link, as text');
    case 'object':
      return isObject(value) ? [] : wrongType('a block of fields');
    case 'map':
      return isObject(value) ? mapFaults(type, value) : wrongType('keys with their values');
    case 'list':
      return Array.isArray(value)
        ? [...countFaults(value.length, type.maxItems), ...repeatFaults(type, value)]
        : wrongType('a list', [value]);
  }
}

function countFaults(count: number, most = Infinity): Fault[] {
  const expected = `a list of ${most === 1 ? 'one item' : `${most} items`} at most. It has ${count}`;
  return count > most ? [{ rule: 'field-count', expected }] : [];
}

function repeatFaults({ unique, order }: TypeOf<'list'>, items: Json[]): Fault[] {
  if (!unique) return [];
  const keyOf = (item: Json): Json | undefined =>
    typeof order === 'object' && isObject(item) ? item[order.key] : item;
  const [repeat] = repeats([...items.entries()], ([, item]) => asString(keyOf(item))?.toLowerCase());
  if (!repeat) return [];
  const expected = `a list with no repeats. Item ${repeat[0] + 1} repeats an earlier one`;
  return [{ rule: 'field-repeat', expected }];
}

function textFaults({ format, syntax, maxLength, orReferenceTo }: TypeOf<'string'>, value: Json): Fault[] {
  const text = typeof value === 'number' && format?.startsWith('port') ? String(value) : value;
  if (typeof text !== 'string') return wrongType('text', typeof text === 'object' ? undefined : String(text));
  if (maxLength !== undefined && text.length > maxLength)
    return [{ rule: 'field-length', expected: `${maxLength} characters at most. It has ${text.length}` }];
  if (orReferenceTo && (FORMATS.name.test(text) || parseLink(text, '-')?.collection === orReferenceTo))
    return [];
  if (format && !FORMATS[format].test(text))
    return wrongSyntax(
      FORMATS[format].expected +
        (orReferenceTo ? `, or the name or link of a reserved ${nounOf(orReferenceTo)}` : ''),
    );
  return syntax && !syntax.pattern.test(text) ? wrongSyntax(syntax.expected) : [];
}

function numberFaults(type: TypeOf<'integer' | 'int64' | 'float'>, value: Json): Fault[] {
  const number = toNumber(value);
  if (number === undefined) return wrongType('a number', asTyped(type, value));
  if (type.kind !== 'float' && !Number.isInteger(number)) return wrongType('a whole number');
  const limit = { integer: INT32_MAX, int64: 2 ** 63, float: Infinity }[type.kind];
  const { min = -limit, max = limit } = type;
  if (number >= min && number <= max) return [];

  const range = type.max === undefined && number < min ? `${min} or more` : `from ${min} to ${max}`;
  const unit = type.unit === 'seconds' ? ' seconds' : type.unit === 'fraction' ? ' (0% to 100%)' : '';
  // People write a share of 50% as 50.
  const isPercent = type.unit === 'fraction' && Number.isInteger(number) && number > 1 && number <= 100;
  const nearest = isPercent ? number / 100 : number < min ? type.min : type.max;
  const meant = type.unit === 'port' ? undefined : type.kind === 'int64' ? nearest?.toString() : nearest;
  return [{ rule: 'field-range', expected: range + unit, meant }];
}

function durationFaults(type: TypeOf<'duration'>, duration: JsonObject): Fault[] {
  const faults = Object.entries(duration).flatMap(([key, part]) => {
    const field = fieldIn(DURATION_PARTS, key);
    if (!field) return wrongType('a duration, which has only seconds and nanos');
    return faultsOf(field.type, part ?? 0).map((fault) => ({ ...fault, within: [key] }));
  });
  const { maxSeconds = Infinity } = type;
  const total = (toNumber(duration.seconds) ?? 0) + (toNumber(duration.nanos) ?? 0) / 1e9;
  if (faults.length > 0 || total <= maxSeconds) return faults;
  const expected = `${maxSeconds} (${formatTyped(type, { seconds: maxSeconds })}) at most`;
  const meant = duration.nanos ? undefined : String(maxSeconds);
  return [{ rule: 'field-range', expected, within: ['seconds'], meant }];
}

function referenceFaults({ to, also }: TypeOf<'reference'>, text: string): Fault[] {
  const collection = parseLink(text, '-')?.collection;
  if (to.length === 0 || also?.test(text) || to.some((allowed) => allowed === collection)) return [];
  const form = collection ? '' : `, such as projects/PROJECT/global/${to[0]}/NAME`;
  return [{ rule: 'field-reference', expected: `the link of ${listed(to.map(withArticle), 'or')}${form}` }];
}

function withArticle(collection: string): string {
  const noun = nounOf(collection);
  return `${/^([aeiou]|HTTP|SSL)/.test(noun) ? 'an' : 'a'} ${noun}`;
}

function mapFaults({ keys, values, maxItems }: TypeOf<'map'>, map: JsonObject): Fault[] {
  const breaks = (syntax: Syntax | undefined, text: string): syntax is Syntax =>
    syntax?.pattern.test(text) === false;
  const entries = Object.entries(map);
  return countFaults(entries.length, maxItems).concat(
    entries.flatMap(([key, value]) => {
      if (breaks(keys, key)) return wrongSyntax(`renamed: a key must be ${keys.expected}`, [key]);
      if (typeof value !== 'string')
        return faultsOf({ kind: 'string' }, value ?? '').map((fault) => ({ ...fault, within: [key] }));
      return breaks(values, value) ? wrongSyntax(values.expected, [key]) : [];
    }),
  );
}
