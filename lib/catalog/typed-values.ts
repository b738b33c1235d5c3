import { asObject, type Json } from '@/lib/model/json';
import type { ValueType } from './field';
import { toNumber } from './values';

export type Typed = { value: Json | undefined } | { error: string };

type NumberType = Extract<ValueType, { kind: 'integer' | 'int64' | 'float' }>;

const SECOND = 1_000_000_000n;

const NANOS_IN = new Map([
  ['d', 86_400n * SECOND],
  ['h', 3600n * SECOND],
  ['m', 60n * SECOND],
  ['s', SECOND],
  ['ms', 1_000_000n],
]);

const UNIT_WORDS: [RegExp, string][] = [
  [/^(ms|millis|milliseconds?)$/, 'ms'],
  [/^(s|secs?|seconds?)$/, 's'],
  [/^(m|mins?|minutes?)$/, 'm'],
  [/^(h|hrs?|hours?)$/, 'h'],
  [/^(d|days?)$/, 'd'],
];

const NUMBER = /^-?(\d+(\.\d*)?|\.\d+)$/;
const NOT_A_TIME = { error: 'Give a time such as 30s, 2m or 1h 30m.' };
const LONGEST_NUMBER = 60;

/** A bare number counts seconds. */
function parseNanos(text: string): bigint | undefined {
  const compact = text.toLowerCase().replaceAll(/\s+(?=[a-z])|(?<=[a-z])\s+/g, '');
  const parts = [
    ...(NUMBER.test(compact) ? `${compact}s` : compact).matchAll(/(\d*)(?:\.(\d*))?([a-z]+)|./gy),
  ];
  let total = 0n;
  for (const [, whole, decimals = '', word] of parts) {
    const unit = NANOS_IN.get(UNIT_WORDS.find(([pattern]) => pattern.test(word ?? ''))?.[1] ?? '');
    if (!unit || !(whole || decimals)) return undefined;
    total += (BigInt(whole + decimals) * unit) / 10n ** BigInt(decimals.length);
  }
  return total;
}

function formatNanos(nanos: bigint): string {
  if (nanos <= 0n) return `${nanos / SECOND}s`;
  const [unit, size] =
    [...NANOS_IN].find(([name, size]) => nanos % size === 0n && (name !== 'ms' || nanos < SECOND)) ?? [];
  if (size) return `${nanos / size}${unit}`;
  return `${nanos / SECOND}.${String(nanos % SECOND)
    .padStart(9, '0')
    .replace(/0+$/, '')}s`;
}

/** Rounds away the noise of binary fractions, so that 7% is 0.07. */
const tidy = (number: number): number => Number(number.toPrecision(12));

function parseNumber({ kind, unit }: NumberType, text: string): Typed {
  const isShare = unit === 'percent' || unit === 'fraction';
  let digits = isShare ? text.replace(/\s*%$/, '') : text;
  if (unit === 'seconds') {
    const nanos = parseNanos(text);
    if (nanos === undefined) return NOT_A_TIME;
    if (nanos % SECOND !== 0n) return { error: 'Give a whole number of seconds.' };
    digits = String(nanos / SECOND);
  }
  if (!NUMBER.test(digits)) return { error: isShare ? 'Give a share such as 50%.' : 'Give a number.' };
  const number = Number(digits);
  // With no sign, a share up to 1 is the API's own fraction.
  if (unit === 'fraction') return { value: text.endsWith('%') || number > 1 ? tidy(number / 100) : number };
  if (kind === 'float') return { value: number };
  if (!/^-?\d+$/.test(digits)) return { error: 'Give a whole number.' };
  return { value: kind === 'int64' ? String(BigInt(digits)) : number };
}

/** Items that can hold a comma or a space of their own go one to a line. */
const isOnePerLine = (item: ValueType): boolean =>
  item.kind === 'string' && (item.format === 'header' || item.format === 'regex');

function parseList(item: ValueType, text: string): Typed {
  const value: Json[] = [];
  for (const part of text.split(isOnePerLine(item) ? '\n' : /[,\s]+/)) {
    const parsed = parseTyped(item, part.trim());
    if ('error' in parsed) return parsed;
    if (parsed.value !== undefined) value.push(parsed.value);
  }
  return { value: value.length > 0 ? value : undefined };
}

/** Reads what a person typed. Empty text is no value. Ranges and syntax are left to `fieldProblems`. */
export function parseTyped(type: ValueType, typed: string): Typed {
  const text = typed.trim();
  if (text === '') return { value: undefined };
  switch (type.kind) {
    case 'integer':
    case 'int64':
    case 'float':
      return text.length > LONGEST_NUMBER ? { error: 'That number is too long.' } : parseNumber(type, text);
    case 'duration': {
      const nanos = text.length > LONGEST_NUMBER ? undefined : parseNanos(text);
      if (nanos === undefined) return NOT_A_TIME;
      const below = Number(nanos % SECOND);
      return { value: { seconds: String(nanos / SECOND), ...(below > 0 && { nanos: below }) } };
    }
    case 'list':
      return parseList(type.of, text);
    case 'string':
      if (type.format === 'portRange') return { value: text.replace(/^(\d+)\s*[-–]\s*/, '$1-') };
      return { value: type.format === 'pem' || type.format === 'multiline' ? typed : text };
    case 'boolean':
      return /^(true|false)$/.test(text) ? { value: text === 'true' } : { error: 'Give true or false.' };
    case 'enum':
    case 'reference':
      return { value: text };
    default:
      return { error: 'This value has several fields, so it cannot be typed as text.' };
  }
}

function wholeOf(value: Json | undefined): bigint | undefined {
  return typeof value !== 'object' && /^-?\d+$/.test(String(value)) ? BigInt(String(value)) : undefined;
}

function formatKnown(type: ValueType, value: Json): string | undefined {
  if (type.kind === 'list' && Array.isArray(value))
    return value.map((item) => formatTyped(type.of, item)).join(isOnePerLine(type.of) ? '\n' : ', ');
  if (type.kind === 'duration' && typeof value === 'object') {
    const [seconds, nanos] = [asObject(value).seconds, asObject(value).nanos].map((part) =>
      wholeOf(part ?? 0),
    );
    return seconds === undefined || nanos === undefined ? undefined : formatNanos(seconds * SECOND + nanos);
  }
  if (type.kind === 'string' && type.format === 'portRange' && typeof value === 'string')
    return value.replace(/^(\d+)-\1$/, '$1');
  const number = toNumber(value);
  if (!('unit' in type) || number === undefined) return undefined;
  if (type.unit === 'percent') return `${number}%`;
  // The API keeps single precision, so 0.8 may come back as 0.800000011920929.
  if (type.unit === 'fraction') return `${Number((number * 100).toPrecision(7))}%`;
  const seconds = type.unit === 'seconds' ? wholeOf(value) : undefined;
  return seconds === undefined ? undefined : formatNanos(seconds * SECOND);
}

/** The text that `parseTyped` reads back as the same value. One of the wrong type is shown as it is. */
export function formatTyped(type: ValueType, value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  return formatKnown(type, value) ?? (typeof value === 'object' ? JSON.stringify(value) : String(value));
}
