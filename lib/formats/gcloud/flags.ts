import { asList, asObjects, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { kebabCase } from './dialect';

const escaped = (control: string): string => `'$'\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}''`;

/** In single quotes, the shell expands nothing. Control characters are spelt out, so that no editor changes them. */
export const word = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text)
    ? text
    : `'${text.replaceAll("'", `'\\''`).replaceAll(/(?!\n)\p{Cc}/gu, escaped)}'`;

export const flag = (name: string, value: Json | undefined): string => `--${name}=${word(String(value))}`;

/** Where an item holds a comma, gcloud takes another separator between carets. */
export function joined(items: Json[]): string {
  const texts = items.map(String);
  if (!texts.some((text) => text.includes(',') || text.startsWith('^'))) return texts.join(',');
  let separator = ';';
  while (texts.some((text) => text.includes(separator))) separator += '~';
  return `^${separator}^${texts.join(separator)}`;
}

export const pairs = (object: JsonObject): string =>
  joined(Object.entries(object).map(([key, value]) => `${key}=${String(value)}`));

const firewallRules = (action: string) => (value: Json) => {
  const rules = asObjects(value).flatMap(({ 'ip-protocol': protocol, ports }) =>
    asList(ports).length > 0 ? asList(ports).map((port) => `${protocol}:${port}`) : [String(protocol)],
  );
  return [flag('action', action), flag('rules', joined(rules))];
};

export const lowerCased = (value: Json | undefined): string =>
  String(value).toLowerCase().replaceAll('_', '-');

/** Fields that no flag takes as the API spells them. */
export const SPECIAL: Record<string, (value: Json, name: string) => string[]> = {
  // These follow from the command, or from other flags.
  type: () => [],
  'address-type': () => [],
  'port-specification': (value) => (value === 'USE_SERVING_PORT' ? ['--use-serving-port'] : []),
  'min-tls-version': (value, name) => [flag(name, String(value).replace('TLS_', '').replace('_', '.'))],
  'network-endpoint-type': (value, name) => [flag(name, lowerCased(value))],
  'logging-metadata': (value, name) => [flag(name, lowerCased(value).replace('-metadata', ''))],
  'custom-response-header': (value, name) => asList(value).map((header) => flag(name, header)),
  'bypass-cache-on-request-headers': (value, name) =>
    asObjects(value).map((one) => flag(name, one['header-name'])),
  'negative-caching-policy': (value, name) => [
    flag(name, joined(asObjects(value).map(({ code, ttl = 0 }) => `${code}=${ttl}`))),
  ],
  allowed: firewallRules('ALLOW'),
  denied: firewallRules('DENY'),
};

export const flagsOf = (fields: JsonObject): string[] =>
  Object.entries(fields).flatMap(([name, value]) => {
    if (value === undefined) return [];
    if (Object.hasOwn(SPECIAL, name)) return SPECIAL[name](value, name);
    if (typeof value === 'boolean') return [`--${value ? '' : 'no-'}${name}`];
    return [flag(name, Array.isArray(value) ? joined(value) : isObject(value) ? pairs(value) : value)];
  });

export function endpointFlag(endpoint: JsonObject): string {
  const entries = Object.entries(endpoint).map(([key, value]) => [
    kebabCase(key).replace('-address', ''),
    value,
  ]);
  return flag('add-endpoint', pairs(Object.fromEntries(entries)));
}
