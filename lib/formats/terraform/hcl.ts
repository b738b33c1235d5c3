import { isObject, type Json } from '@/lib/model/json';
import type { Tree } from '../mapping/write-fields';

/** Attributes, each an expression as HCL spells it, and nested blocks. */
export type Body = Tree<string>;

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '"': '\\"', '\\': '\\\\' };
const LONGEST_LIST = 80;

const escape = (character: string): string =>
  ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text that stays text. After another `$`, doubling doesn't disarm `${`, so those are spelt by code point. */
const quoted = (text: string): string =>
  `"${text
    .replaceAll(/["\\\p{Cc}]/gu, escape)
    .replaceAll(/\$+\{?|%+\{?/g, (run) =>
      !run.endsWith('{')
        ? run
        : run.length === 2
          ? run[0] + run
          : `${[...run.slice(0, -1)].map(escape).join('')}{`,
    )}"`;

const indent = (text: string): string => text.replaceAll(/(?<=^|\n)(?=[^\n])/g, '  ');

export function list(items: string[]): string {
  const line = `[${items.join(', ')}]`;
  if (items.length === 1 || line.length <= LONGEST_LIST) return line;
  return `[\n${indent(items.map((item) => `${item},`).join('\n'))}\n]`;
}

export function literal(value: Json | undefined): string {
  if (typeof value === 'string') return quoted(value);
  if (!isObject(value)) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, entry]) => [quoted(key), literal(entry)]);
  return entries.length > 0 ? `{\n${indent(aligned(entries))}\n}` : '{}';
}

function aligned(attributes: string[][]): string {
  const width = attributes.reduce((widest, [name]) => Math.max(widest, name.length), 0);
  return attributes.map(([name, value]) => `${name.padEnd(width)} = ${value}`).join('\n');
}

/** Laid out as `tofu fmt` would. */
export function block(header: string, body: Body): string {
  const entries = Object.entries(body);
  const attributes = entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  const paragraphs = [
    aligned(attributes.filter(([, value]) => !value.includes('\n'))),
    ...attributes.filter(([, value]) => value.includes('\n')).map((attribute) => aligned([attribute])),
    ...entries.flatMap(([name, value]) =>
      typeof value === 'string' ? [] : [value].flat().map((inner) => block(name, inner)),
    ),
  ].filter(Boolean);
  return paragraphs.length > 0 ? `${header} {\n${indent(paragraphs.join('\n\n'))}\n}` : `${header} {}`;
}
