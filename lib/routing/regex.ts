import { RE2JS, RE2JSException } from 're2js';

/** Room for the longest path template once it is escaped. Validation refuses anything longer. */
const MAX_PATTERN_LENGTH = 4096;
const MAX_CACHED = 2000;

const compiled = new Map<string, RE2JS | undefined>();

/** The expression on RE2's linear-time engine, or nothing if it is not valid RE2. */
export function compileRegex(pattern: string): RE2JS | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) return undefined;
  if (!compiled.has(pattern)) {
    if (compiled.size >= MAX_CACHED) compiled.clear();
    compiled.set(pattern, compileOrNothing(pattern));
  }
  return compiled.get(pattern);
}

function compileOrNothing(pattern: string): RE2JS | undefined {
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    if (error instanceof RE2JSException) return undefined;
    throw error;
  }
}

/** A load balancer's expressions must match the whole value. */
export const matchesWhole = (pattern: string, text: string): boolean =>
  compileRegex(pattern)?.matches(text) ?? false;

/** Replaces every match. The substitution names groups as RE2 does: `\1`. */
export function substitute(pattern: string, substitution: string, text: string): string {
  const matcher = compileRegex(pattern)?.matcher(text);
  let result = '';
  let copied = 0;
  while (matcher?.find()) {
    const group = (_: string, index: string): string =>
      Number(index) <= matcher.groupCount() ? (matcher.group(Number(index)) ?? '') : '';
    result += text.slice(copied, matcher.start()) + substitution.replace(/\\(\d)/g, group);
    copied = matcher.end();
  }
  return result + text.slice(copied);
}
