import type { Json } from '@/lib/model/json';
import { checkPlainData, MAX_DEPTH } from './limits';

const SAFE_DIGITS = 15;

/**
 * JSON.parse is quicker than the YAML parser, but it rounds big integers, drops a repeated key, has no limit on
 * depth and gives no line for a fault. For such text this gives nothing, and the YAML parser reads it instead.
 */
export function parsePlainJson(text: string): Json[] | undefined {
  const keys = /^\s*[[{]/.test(text) ? keysInPlainJson(text) : undefined;
  if (keys === undefined) return undefined;
  try {
    const values: Json[] = [JSON.parse(text)];
    return checkPlainData(values).keys === keys ? values : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Nothing where the text is too deep or holds a long number. */
function keysInPlainJson(text: string): number | undefined {
  let keys = 0;
  let depth = 0;
  let digits = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    digits = character >= '0' && character <= '9' ? digits + 1 : 0;
    if (character === '"')
      for (at++; at < text.length && text[at] !== '"'; at++) at += text[at] === '\\' ? 1 : 0;
    else if (character === ':') keys++;
    else if (character === '[' || character === '{') depth++;
    else if (character === ']' || character === '}') depth--;
    if (depth > MAX_DEPTH || digits > SAFE_DIGITS) return undefined;
  }
  return keys;
}
