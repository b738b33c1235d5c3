import { CORE_SCHEMA, loadAll, Type, YAMLException, type LoadOptions } from 'js-yaml';
import type { Json } from '@/lib/model/json';
import { valueAt, type Path } from '@/lib/model/path';
import { DocumentError, type Place } from './document-error';
import { MAX_DEPTH, TOO_DEEP, TOO_MANY_ALIASES } from './limits';

/** The API spells a 64-bit integer as text, and so does this where a number would round it. */
const exactInteger = new Type('tag:yaml.org,2002:int', {
  kind: 'scalar',
  resolve: (text: string) => /^([-+]?\d+|0x[\da-fA-F]+|0o[0-7]+)$/.test(text),
  construct: (text: string) => (Number.isSafeInteger(Number(text)) ? Number(text) : text),
});

const mergeKey = new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text) => text === '<<' });

/** YAML 1.2's core schema: `no` and `2026-01-02` stay text. */
const OPTIONS = {
  schema: CORE_SCHEMA.extend({ implicit: [exactInteger, mergeKey] }),
  maxDepth: MAX_DEPTH + 10,
  maxTotalMergeKeys: 500_000,
};

const REASONS: [RegExp, string][] = [
  [/maxDepth/, TOO_DEEP],
  [/maxTotalMergeKeys/, TOO_MANY_ALIASES],
  [/duplicated mapping key/, 'This key appears twice in one mapping. Keep one of the two.'],
];

/** What text picks up when it is pasted, which the parser's own messages don't name. */
const HINTS: [RegExp, string][] = [
  [/^```/m, ' Remove the Markdown fence (```) around it.'],
  [/^[ \t]*\/\//m, ' A comment starts with #, not //.'],
  [/(^|:)\u00a0/m, ' Replace its no-break spaces with plain ones.'],
];

/** The value of each document in the text. */
export function parseYaml(text: string, listener?: LoadOptions['listener']): Json[] {
  try {
    return loadAll(text, null, { ...OPTIONS, listener }) as Json[];
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const known = REASONS.find(([pattern]) => pattern.test(error.reason))?.[1];
    const hint = HINTS.find(([pattern]) => pattern.test(text))?.[1] ?? '';
    const place = error.mark && { line: error.mark.line + 1, column: error.mark.column + 1 };
    throw new DocumentError(known ?? `This is not valid YAML or JSON: ${error.reason}.${hint}`, place);
  }
}

interface Node {
  offset: number;
  value?: unknown;
  children: Node[];
}

/** Where a path stands in the text. It parses again, so that only a file with a fault pays for positions. */
export function locate(text: string, path: Path): Place {
  const open: Node[] = [{ offset: 0, children: [] }];
  const nodes = new Map<unknown, Node>();
  let value: Json | undefined = parseYaml(text, (event, state) => {
    if (event === 'open') return void open.push({ offset: state.position, children: [] });
    const node = Object.assign(open.pop()!, { value: state.result });
    open.at(-1)!.children.push(node);
    if (typeof node.value === 'object' && !nodes.has(node.value)) nodes.set(node.value, node);
  });
  nodes.set(value, open[0]);

  let offset = 0;
  for (const part of path) {
    const children = nodes.get(value)?.children ?? [];
    const child =
      typeof part === 'number'
        ? children[part]
        : children.find((key, at) => at % 2 === 0 && key.value === part);
    offset = child?.offset ?? offset;
    value = valueAt(value, [part]);
  }
  const blank = /(?:\s|#.*)*/y;
  blank.lastIndex = offset;
  const lines = text.slice(0, offset + blank.exec(text)![0].length).split(/\r\n?|\n/);
  return { line: lines.length, column: lines.at(-1)!.length + 1 };
}
