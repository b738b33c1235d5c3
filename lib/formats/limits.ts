import { DocumentError } from './document-error';

export const MAX_BYTES = 64 * 1024 * 1024;
export const MAX_RESOURCES = 50_000;
/** Counted by lines and by commas, before any parser makes an object of each. */
export const MAX_VALUES = 4_000_000;
export const MAX_MATCHERS = 100;
export const MAX_DEPTH = 80;
/** How many characters YAML aliases may add to a file. */
export const MAX_ALIAS_GROWTH = 8 * 1024 * 1024;

export const TOO_LARGE = `This is larger than the limit of ${MAX_BYTES / 1024 / 1024} MB. Split it into several files.`;
export const TOO_MANY = 'This contains more than the limit of 50,000 resources. Split it into several files.';
export const TOO_MANY_VALUES =
  'This contains more than the limit of 4 million values. Split it into several files.';
export const TOO_MANY_MATCHERS = `This contains more than the limit of ${MAX_MATCHERS} bare path matchers. Give their URL map instead.`;
export const TOO_DEEP = `Values are nested more than the limit of ${MAX_DEPTH} levels deep.`;
export const TOO_MANY_ALIASES = `YAML aliases expand this by more than the limit of ${MAX_ALIAS_GROWTH / 1024 / 1024} MB. Write the values out.`;

/** NUL and half a surrogate pair: neither Google nor PostgreSQL stores them. */
const UNSTORABLE = /[\0\p{Cs}]/u;

/**
 * Refuses what is not plain JSON within the limits, and counts its keys. A shared value is measured each
 * time that it is met, so aliases are stopped before anything copies them.
 */
export function checkPlainData(root: unknown, maxSize = MAX_BYTES, tooLarge = TOO_LARGE): { keys: number } {
  const path: (string | number)[] = [];
  let size = 0;
  let keys = 0;

  const refuse = (reason: string): never => {
    throw new DocumentError(reason, { path });
  };

  function visitText(text: string): void {
    size += text.length;
    if (UNSTORABLE.test(text)) refuse('The text contains a NUL or a broken Unicode character. Remove it.');
  }

  function visitChild(key: string | number, value: unknown): void {
    if (path.push(key) > MAX_DEPTH) refuse(TOO_DEEP);
    visit(value);
    path.pop();
  }

  function visit(value: unknown): void {
    if (typeof value === 'string') visitText(value);
    else if (typeof value === 'number') {
      if (!Number.isFinite(value)) refuse(`${value} is not a number that the API takes.`);
    } else if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) visitChild(index, value[index]);
    } else if (isPlainObject(value)) {
      for (const key of Object.keys(value)) {
        keys++;
        visitText(key);
        visitChild(key, value[key]);
      }
    } else if (value !== null && value !== undefined && typeof value !== 'boolean')
      refuse('A document can contain only text, numbers, true, false, lists and mappings.');
    if (++size > maxSize) throw new DocumentError(tooLarge);
  }

  visit(root);
  return { keys };
}

const isPlainObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' &&
  value !== null &&
  [Object.prototype, null].includes(Object.getPrototypeOf(value));
