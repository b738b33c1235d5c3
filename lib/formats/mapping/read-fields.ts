import { defaultOf, fieldsInside, fieldsOf } from '@/lib/catalog/catalog';
import type { Fields, ValueType } from '@/lib/catalog/field';
import { levelOf } from '@/lib/catalog/levels';
import { nearMiss } from '@/lib/catalog/near-miss';
import { isBlank, toNumber } from '@/lib/catalog/values';
import { spellReference } from '@/lib/diff/spelling';
import { COLLECTIONS, type Collection } from '@/lib/model/collections';
import { isObject, sameJson, type Json, type JsonObject } from '@/lib/model/json';
import { certificateManagerLink, formatLink, toComputeLink, toUrl, type LinkParts } from '@/lib/model/link';
import type { Path } from '@/lib/model/path';
import { remembered } from '@/lib/model/remembered';
import type { Resource } from '@/lib/model/resource';
import { slotsOf, type Dialect, type Slot } from './dialect';
import { probeTypeOf } from './explicit';

/** Where a value stands, in the API's words and in the tool's. */
export interface Position {
  path: Path;
  toolPath: Path;
}

export interface FieldReader {
  dialect: Dialect;
  /** Turns the tool's value into the API's, before blocks and lists are gone into. Nothing leaves it out. */
  value(slot: Slot, value: Json, position: Position): Json | undefined;
  /** Whether a key that the catalog lacks is the tool's own business, or holds nothing. */
  ignores(name: string, value: Json): boolean;
  /** Whether the tool has yet to put its defaults in. */
  fillsDefaults: boolean;
  note(toolPath: Path, message: string): void;
}

/** The tools differ in case and underscores, and Config Connector ends a reference in `Ref`. */
const fold = (name: string): string => name.replace(/Ref$/, '').replaceAll('_', '').toLowerCase();

const namesOf = (slot: Slot): string[] => (slot.name ? [slot.name] : slot.inner!.flatMap(namesOf));

const byName = remembered(
  (slots: Slot[]) => new Map(slots.flatMap((slot) => namesOf(slot).map((one) => [fold(one), slot]))),
);

/** The slot that a tool's key fills. For a key of a block that has no name, it is that block's. */
export const slotNamed = (slots: Slot[], name: string): Slot | undefined => byName(slots).get(fold(name));

export const toBoolean = (value: Json | undefined): boolean | undefined =>
  typeof value === 'object'
    ? undefined
    : /^(true|yes|on|1)$/i.test(String(value)) ||
      (/^(false|no|off|0)$/i.test(String(value)) ? false : undefined);

/** A value of the wrong type stays as it is, for validation to name. */
function scalar(value: Json, type: ValueType, slot: Slot, owner: LinkParts): Json {
  if (type.kind === 'map' && isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, entry]) => [
        key,
        typeof entry === 'object' ? (entry ?? '') : String(entry),
      ]),
    );
  if (typeof value === 'object') return value;
  if (type.kind === 'boolean') return toBoolean(value) ?? value;
  if (type.kind === 'integer' || type.kind === 'float') return toNumber(value) ?? value;
  const text = String(value);
  if (type.kind !== 'reference' && slot.key !== 'IPAddress') return text;
  if (owner.api) return spellReference(text, owner, type.kind === 'reference' ? type.to : []);
  const isName = type.kind === 'reference' && !text.includes('/') && slot.key !== 'target';
  const link = isName
    ? toComputeLink(spellReference(text, owner, type.to.slice(0, 1)))
    : toComputeLink(text, owner.project);
  // The API takes a group only as a full URL.
  return link && slot.key === 'group' ? toUrl(link) : (link ?? certificateManagerLink(text));
}

/** A resource from its fields in a tool's dialect. Each key that is not carried over gets a note. */
export function readFields(source: JsonObject, identity: LinkParts, reader: FieldReader): Resource {
  const { collection, scope, name } = identity;
  const head = { kind: COLLECTIONS[collection as Collection].kind, selfLink: formatLink(identity), name };

  function readObject(object: JsonObject, slots: Slot[], fields: Fields, at: Position): JsonObject {
    const result: JsonObject = {};
    const inlined = new Map(slots.filter((slot) => !slot.name).map((slot) => [slot, {} as JsonObject]));
    for (const [key, given] of Object.entries(object)) {
      if (given === undefined || given === null) continue;
      const slot = slotNamed(slots, key);
      const toolPath = [...at.toolPath, key];
      if (!slot) {
        if (!reader.ignores(key, given) && !isOutput(fields, key))
          reader.note(toolPath, unknownField(key, slots));
      } else if (inlined.has(slot)) inlined.get(slot)![key] = given;
      else put(result, slot, readValue(slot, given, { path: [...at.path, slot.key], toolPath }));
    }
    for (const [slot, block] of inlined)
      put(result, slot, readBlock(slot, block, { ...at, path: [...at.path, slot.key] }));
    if (reader.fillsDefaults)
      for (const { key, toolDefault, field, lacking } of slots)
        if (!lacking && !(key in result) && toolDefault !== undefined)
          if (typeof field.default === 'function' || !sameJson(toolDefault, defaultOf(field, head, result)))
            result[key] = toolDefault;
    return result;
  }

  function readValue(slot: Slot, given: Json, position: Position): Json | undefined {
    const value = reader.value(slot, given, position);
    if (value === undefined || isBlank(value)) return undefined;
    const readItem = (item: Json, at: Position): Json | undefined =>
      slot.inner ? readBlock(slot, item, at) : scalar(item, slot.itemType, slot, identity);
    const into = (path: Path, index: number): Path => [...path, index];
    if (slot.isList)
      return (Array.isArray(value) ? value : [value]).flatMap((item, index): Json[] => {
        const at = { path: into(position.path, index), toolPath: into(position.toolPath, index) };
        const read = item === null ? undefined : readItem(item, at);
        return read === undefined ? [] : [read];
      });
    // Terraform keeps even a single block in a list.
    if (slot.inner && Array.isArray(value) && value.length === 1)
      return readItem(value[0] ?? {}, { ...position, toolPath: into(position.toolPath, 0) });
    return readItem(value, position);
  }

  function readBlock(slot: Slot, value: Json, position: Position): JsonObject | undefined {
    if (!isObject(value)) return void reader.note(position.toolPath, 'This must be a block of fields.');
    const block = readObject(value, slot.inner!, fieldsInside(slot.field.type)!, position);
    if (slot.itemType.kind === 'duration') return { seconds: '0', ...block };
    const matters = slot.isList || slot.field.presenceMatters || slot.key.endsWith('HealthCheck');
    return matters || Object.keys(block).length > 0 ? block : undefined;
  }

  const slots = slotsOf(reader.dialect, collection, levelOf(scope));
  const body = readObject(source, slots, fieldsOf(collection)!, { path: [], toolPath: [] });
  const type = collection === 'healthChecks' ? probeTypeOf(body) : undefined;
  return { ...head, ...(type && { type }), ...body };
}

function put(object: JsonObject, { key }: Slot, value: Json | undefined): void {
  if (!isBlank(value)) object[key] = value;
}

export const isOutput = (fields: Fields, name: string): boolean =>
  Object.keys(fields).some((key) => fields[key].outputOnly && fold(key) === fold(name));

function unknownField(name: string, slots: Slot[]): string {
  const meant = nearMiss(
    name,
    slots.map((slot) => slot.name),
  );
  return `Plumbline does not know this field in Compute v1.${meant ? ` Did you mean ${meant}?` : ''}`;
}

/** A path of the API in the tool's words. */
export function toolPathOf(dialect: Dialect, { collection, scope }: LinkParts, path: Path): Path {
  let slots: Slot[] | undefined = slotsOf(dialect, collection, levelOf(scope));
  return path.flatMap((part): Path => {
    if (typeof part === 'number') return [part];
    const slot: Slot | undefined = slots?.find(({ key }) => key === part);
    slots = slot?.inner;
    return slot?.name === '' ? [] : [slot?.name ?? part];
  });
}
