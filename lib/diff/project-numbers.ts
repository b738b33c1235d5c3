import { isObject, type Json } from '@/lib/model/json';

const NUMBERED = /^projects\/\d+\/(.+)$/;
const NAMED = /(?:^|\/)(projects\/(?!\d+\/)[^/]+\/(.+))$/;

/**
 * Google swaps a project's id and number in some references, and nothing offline tells which belong together.
 * So a reference by number takes the id of a reference in `other` that is the same in every other way.
 */
export function projectIdsFrom(other: Json): (reference: string) => string {
  let byRest: Map<string, string> | undefined;
  return (reference) => {
    const rest = NUMBERED.exec(reference)?.[1];
    if (!rest) return reference;
    byRest ??= namedReferences(other, new Map());
    return byRest.get(rest) ?? reference;
  };
}

function namedReferences(value: Json | undefined, found: Map<string, string>): Map<string, string> {
  if (typeof value === 'string') {
    const match = NAMED.exec(value);
    if (match) found.set(match[2], match[1]);
  } else if (Array.isArray(value) || isObject(value)) {
    for (const child of Object.values(value)) namedReferences(child, found);
  }
  return found;
}
