import { stringify } from 'safe-stable-stringify';

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json | undefined };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const asObject = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
export const asList = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const asObjects = (value: Json | undefined): JsonObject[] => asList(value).filter(isObject);
export const asString = (value: Json | undefined): string | undefined =>
  typeof value === 'string' ? value : undefined;
export const asStrings = (value: Json | undefined): string[] =>
  asList(value).filter((item) => typeof item === 'string');

/** JSON with sorted keys: equal values give equal text, whatever order a database returned them in. */
export const canonicalJson = (value: unknown): string => stringify(value) ?? 'undefined';

export const sameJson = (a: unknown, b: unknown): boolean => a === b || canonicalJson(a) === canonicalJson(b);
