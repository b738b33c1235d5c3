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

/** The keys under which Ansible's own JSON has a tagged value. */
export const UNSAFE = '__ansible_unsafe';
export const VAULT = '__ansible_vault';

const WITH_ANSIBLE_TAGS = OPTIONS.schema.extend([
  ...(['scalar', 'sequence', 'mapping'] as const).map(
    (kind) => new Type('!unsafe', { kind, construct: (value) => ({ [UNSAFE]: value }) }),
  ),
  new Type('!vault', { kind: 'scalar', construct: () => ({ [VAULT]: true }) }),
]);

/** Finding a line means parsing again. Beyond this size a message gives the path alone, and comes at once. */
const MAX_LOCATED_LENGTH = 4 * 1024 * 1024;

const REASONS: [RegExp, string][] = [
  [/maxDepth/, TOO_DEEP],
  [/maxTotalMergeKeys/, TOO_MANY_ALIASES],
  [/tab characters must not/, 'YAML does not allow tabs for indentation. Replace them with spaces.'],
  [/duplicated mapping key/, 'This key appears twice in one mapping. Keep one of the two.'],
];

/** What text picks up when it is pasted, which the parser's own messages don't name. */
const HINTS: [RegExp, string][] = [
  [/^```/m, ' Remove the Markdown fence (```) around it.'],
  [/^\[command\]/, ' The wrapper of setup-terraform wrote into it. Set terraform_wrapper: false there.'],
  [/^[ \t]*\/\//m, ' A comment starts with #, not //.'],
  [/(^|:)\u00a0/m, ' Replace its no-break spaces with plain ones.'],
];

/** The value of each document in the text. */
export function parseYaml(
  text: string,
  { listener, ansibleTags }: Pick<LoadOptions, 'listener'> & { ansibleTags?: boolean } = {},
): Json[] {
  try {
    return loadAll(text, null, {
      ...OPTIONS,
      ...(ansibleTags && { schema: WITH_ANSIBLE_TAGS }),
      listener,
    }) as Json[];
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

/**
 * Finds where paths stand in the text. It parses again, so that only a file that needs them pays for positions.
 * The `yaml` package has positions built in, but takes 2.5 s for 4 MB, and a refusal must come within 2 s.
 * This takes 0.5 s.
 */
export function locator(text: string): ((path: Path) => Place) | undefined {
  if (text.length > MAX_LOCATED_LENGTH) return undefined;
  const open: Node[] = [{ offset: 0, children: [] }];
  const nodes = new Map<unknown, Node>();
  const listener: LoadOptions['listener'] = (event, state) => {
    if (event === 'open') return void open.push({ offset: state.position, children: [] });
    const node = Object.assign(open.pop()!, { value: state.result });
    open.at(-1)!.children.push(node);
    if (typeof node.value === 'object' && !nodes.has(node.value)) nodes.set(node.value, node);
  };
  const root = parseYaml(text, { listener, ansibleTags: true });
  nodes.set(root, open[0]);
  const placeAt = placeFinder(text);

  return (path) => {
    let value: Json | undefined = root;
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
    return placeAt(offset + blank.exec(text)![0].length);
  };
}

export function lineFinder(text: string): (path: Path) => number | undefined {
  const locate = locator(text);
  return (path) => locate?.(path).line;
}

function placeFinder(text: string): (offset: number) => Place {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), ({ index, 0: end }) => index + end.length)];
  return (offset) => {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - starts[low] + 1 };
  };
}
