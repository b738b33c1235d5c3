import { isObject, type Json, type JsonObject } from '@/lib/model/json';
import { formatLink, lastSegment, toUrl } from '@/lib/model/link';
import { kindOfTypeName, LOCATION_KEYS, scopeAt, type Kind } from '../mapping/kinds';
import type { Origin, Reading } from '../mapping/reading';
import { ANSIBLE, MODULE_PREFIX } from './dialect';
import { unknownIn, unknownValue } from './templates';

/** Parameters that say where and as whom a module works, and nothing of the resource. */
export const MODULE_SETTINGS =
  /^(name|project|region|zone|state|auth_kind|access_token|service_account_(contents|email|file)|scopes|env_type)$/;

export const NOT_READ = unknownValue('the result of a task that was not read');

const ALIASES = new Map([
  ['timeout_seconds', 'timeout_sec'],
  ['check_interval_seconds', 'check_interval_sec'],
]);

export const kindOfModule = (module: string): Kind | undefined =>
  module.startsWith(MODULE_PREFIX)
    ? kindOfTypeName(module.slice(MODULE_PREFIX.length).replace(/_manager$/, ''))
    : undefined;

/** Reads one run of a module, and gives what it would register. */
export function readModule(module: string, given: JsonObject, origin: Origin, reading: Reading): JsonObject {
  const { collection, level } = kindOfModule(module)!;
  const locationKey = LOCATION_KEYS[level];
  const skip = (key: string, why: string): JsonObject => {
    reading.note(origin, [key], `${why}, so the task is not carried over.`);
    return NOT_READ;
  };
  if (given.state === 'absent') return skip('state', 'This deletes a resource');
  for (const key of locationKey ? ['name', locationKey] : ['name']) {
    const expression = unknownIn(given[key]);
    if (expression) return skip(key, `Only Ansible can work out ${expression}`);
    if (!given[key] || typeof given[key] === 'object') return skip(key, 'This is missing');
  }
  const project = typeof given.project === 'string' ? given.project : reading.fallbackProject();
  for (const [key, taken] of Object.entries({ project, state: 'present' }))
    if (unknownIn(given[key]))
      reading.note(
        origin,
        [key],
        `Only Ansible can work out ${unknownIn(given[key])}, so it is taken to be ${taken}.`,
      );

  const scope = scopeAt(level, lastSegment(String(locationKey && given[locationKey])));
  const identity = { project, scope, collection, name: String(given.name) };
  const link = formatLink(identity);
  const parameters = module.endsWith('_manager')
    ? { named_ports: given.named_ports }
    : Object.fromEntries(Object.entries(given).map(([key, value]) => [ALIASES.get(key) ?? key, value]));
  const resource = reading.read(origin, identity, parameters, {
    dialect: ANSIBLE,
    fillsDefaults: true,
    ignores: (name) => MODULE_SETTINGS.test(name),
    value(slot, value, { path, toolPath }) {
      const expression = unknownIn(value);
      if (expression) {
        reading.markUnknown(link, path);
        reading.note(origin, toolPath, `Only Ansible can work out ${expression}.`);
      }
      const plain = (item: Json): Json[] =>
        unknownIn(item)
          ? []
          : [slot.itemType.kind === 'reference' && isObject(item) ? (item.selfLink ?? item) : item];
      return Array.isArray(value) ? value.flatMap(plain) : plain(value)[0];
    },
  });
  reading.add(origin, resource);
  const selfLink = toUrl(link);
  // An address's link stands for the IP that Google has yet to choose.
  const address = collection === 'addresses' ? (resource.address ?? link) : undefined;
  return {
    selfLink,
    name: identity.name,
    address,
    instanceGroup: module.endsWith('_manager') ? selfLink : undefined,
  };
}
