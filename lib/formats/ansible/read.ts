import { asList, asObject, asString, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { formatLink, lastSegment, toUrl } from '@/lib/model/link';
import type { Path } from '@/lib/model/path';
import { DocumentError } from '../document-error';
import { MAX_RESOURCES, TOO_MANY } from '../limits';
import { kindOfTypeName, LOCATION_KEYS, scopeAt, type Kind } from '../mapping/kinds';
import { toBoolean } from '../mapping/read-fields';
import type { Origin, ParsedFile, Reading } from '../mapping/reading';
import { lineFinder } from '../yaml';
import { ANSIBLE, MODULE_PREFIX } from './dialect';
import { Templates, unknownIn, unknownValue, type Variable, type Variables } from './templates';

const TASK_LISTS = ['pre_tasks', 'tasks', 'post_tasks', 'block', 'always'];
/** What brings in tasks or variables from elsewhere, or runs only sometimes. */
const NOT_FOLLOWED = ['roles', 'vars_files', 'vars_prompt', 'import_playbook', 'handlers', 'rescue'];
const INCLUDES = /(^|\.)(include|import)(_\w+)?$/;

const isPlayOrTask = (item: Json): boolean =>
  isObject(item) &&
  Object.keys(item).some((key) => /^(hosts|tasks|block)$|(^|\.)(gcp_compute_\w+|import_playbook)$/.test(key));

export const isPlaybook = (value: Json): boolean => asList(value).some(isPlayOrTask);

/** What a task inherits from its play and blocks. */
interface Inherited {
  variables: Variables;
  moduleDefaults: JsonObject[];
  conditions: Json[];
}

const shortName = (module: string): string => module.replace(/^(google\.cloud|ansible\.builtin)\./, '');

/** Reads a playbook, or a file of tasks, as far as that takes no Ansible. */
export function readAnsible(file: ParsedFile, reading: Reading): void {
  const lineOf = lineFinder(file.text);
  const templates = new Templates();
  /** With registered results. They win over a play's variables. */
  const facts = new Map<string, Variable>();

  function visit(value: Json, path: Path, outer: Inherited): void {
    if (!isObject(value)) return;
    const own = asObject(value.vars);
    const inherited: Inherited = {
      variables: (name) =>
        facts.get(name) ??
        (Object.hasOwn(own, name) ? { template: own[name] ?? null } : outer.variables(name)),
      moduleDefaults: [...outer.moduleDefaults, ...[value.module_defaults ?? []].flat().map(asObject)],
      conditions: [...outer.conditions, ...[value.when ?? []].flat()],
    };
    const isTask = !['hosts', ...TASK_LISTS, ...NOT_FOLLOWED].some((key) => key in value);
    const name = asString(value.name)?.slice(0, 120);
    const subject = `${isTask ? 'Task' : 'block' in value ? 'Block' : 'Play'}${name ? ` “${name}”` : ''}`;
    const origin = { subject, file: file.name, line: lineOf(path) };
    if (isTask) {
      const result = run(value, origin, inherited);
      if (typeof value.register === 'string') facts.set(value.register, { value: result });
    }
    for (const key of NOT_FOLLOWED)
      if (value[key]) reading.note(origin, [key], 'Plumbline does not follow this.');
    for (const key of TASK_LISTS)
      asList(value[key]).forEach((task, index) => visit(task, [...path, key, index], inherited));
  }

  /** Whether every condition holds. One that takes Ansible is named, and taken to hold. */
  const holds = ({ conditions, variables }: Inherited, origin: Origin): boolean =>
    conditions.every((condition) => {
      const [, not, rest] = /^(not )?(.*)$/s.exec(String(condition))!;
      const value = toBoolean(rest) ?? toBoolean(templates.evaluate(rest, variables));
      if (value === undefined)
        reading.note(
          origin,
          ['when'],
          'Only Ansible can evaluate this condition, so it is assumed to be true.',
        );
      else if (value === Boolean(not)) reading.passOver(origin, 'Its condition is false, so it is skipped.');
      return value === undefined || value !== Boolean(not);
    });

  function runOnce(task: JsonObject, key: string, origin: Origin, inherited: Inherited): Json {
    if (!holds(inherited, origin)) return NOT_READ;
    const name = shortName(key);
    const defaults = inherited.moduleDefaults
      .flatMap(Object.entries)
      .filter(([to]) => /^group\/(google\.cloud\.)?gcp$/.test(to) || shortName(to) === name);
    const layers = [...defaults.map(([, given]) => given), task.args, task[key]].map(
      (one) => templates.render(one, inherited.variables) ?? {},
    );
    if (layers.some((layer) => !isObject(layer) || unknownIn(layer))) {
      reading.note(origin, [], 'Only Ansible can evaluate these parameters. Write them as a mapping.');
      return NOT_READ;
    }
    if (name !== 'set_fact')
      return readModule(
        name,
        Object.fromEntries(layers.map(asObject).flatMap(Object.entries)),
        origin,
        reading,
      );
    for (const [name, value] of Object.entries(asObject(layers.at(-1))))
      facts.set(name, { value: value ?? null });
    return {};
  }

  function run(task: JsonObject, origin: Origin, inherited: Inherited): Json {
    const keys = Object.keys(task);
    const action = keys.find((key) => kindOfModule(shortName(key)) || shortName(key) === 'set_fact');
    const loopKey = keys.find((key) => key === 'loop' || key.startsWith('with_'));
    if (!action) {
      if (keys.some((key) => INCLUDES.test(key))) reading.note(origin, [], 'Plumbline does not follow this.');
      else reading.passOver(origin, 'This task does not create a load balancer resource.');
      return NOT_READ;
    }
    if (!loopKey) return runOnce(task, action, origin, inherited);
    const items = templates.render(task[loopKey], inherited.variables);
    if (!Array.isArray(items) || !['loop', 'with_items', 'with_list'].includes(loopKey)) {
      reading.note(origin, [loopKey], 'Only Ansible can evaluate this loop, so the task is not imported.');
      return NOT_READ;
    }
    if (items.length > MAX_RESOURCES) throw new DocumentError(TOO_MANY, origin);
    const { loop_var: itemName = 'item', index_var: indexName } = asObject(task.loop_control);
    const results = (loopKey === 'with_items' ? items.flat() : items).map((item, index) => {
      const variables: Variables = (name) =>
        name === itemName
          ? { value: item }
          : name === indexName
            ? { value: index }
            : inherited.variables(name);
      return { ...asObject(runOnce(task, action, origin, { ...inherited, variables })), item };
    });
    return { results };
  }

  const top: Inherited = { variables: () => undefined, moduleDefaults: [], conditions: [] };
  file.values.forEach((plays, at) => asList(plays).forEach((play, index) => visit(play, [at, index], top)));
}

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
    reading.note(origin, [key], `${why}, so the task is not imported.`);
    return NOT_READ;
  };
  if (given.state === 'absent') return skip('state', 'This deletes a resource');
  for (const key of locationKey ? ['name', locationKey] : ['name']) {
    const expression = unknownIn(given[key]);
    if (expression) return skip(key, `Only Ansible can evaluate ${expression}`);
    if (!given[key] || typeof given[key] === 'object') return skip(key, 'This is missing');
  }
  const project = typeof given.project === 'string' ? given.project : reading.fallbackProject();
  for (const [key, taken] of Object.entries({ project, state: 'present' }))
    if (unknownIn(given[key]))
      reading.note(
        origin,
        [key],
        `Only Ansible can evaluate ${unknownIn(given[key])}, so it is assumed to be ${taken}.`,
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
        reading.note(origin, toolPath, `Only Ansible can evaluate ${expression}.`);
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
