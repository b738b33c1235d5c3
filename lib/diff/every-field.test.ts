import { describe, expect, test } from 'vitest';
import { defaultOf, fieldsOf } from '@/lib/catalog/catalog';
import { ALL_COLLECTIONS, isOwnable } from '@/lib/model/collections';
import { toUrl } from '@/lib/model/link';
import { formatPath, valueAt, withValue } from '@/lib/model/path';
import { link, resource } from '@/test/fixtures';
import { diffResources } from './diff';
import { takeFields } from './take';

/** Two values of a type that differ from each other, and from any default. */
function sample(type, which) {
  const number = 7 + which;
  switch (type.kind) {
    case 'boolean':
      return which === 0;
    case 'enum':
      return type.choices.filter(({ meansUnset }) => !meansUnset).at(-which).value;
    case 'reference':
      return link('global', type.to[0] ?? 'others', `name-${which}`);
    case 'string':
      return type.orReferenceTo ? `203.0.113.${number}` : `text-${which}`;
    case 'duration':
      return { seconds: String(number) };
    case 'map':
      return { key: `text-${which}` };
    case 'list':
      return [sample(type.of, which), sample(type.of, 1 - which)].slice(0, 2 - which);
    case 'object':
      return Object.fromEntries(
        writable(type.fields).map(([key, field]) => [key, sample(field.type, which)]),
      );
    default:
      return type.kind === 'int64' ? String(number) : number;
  }
}

const writable = (fields) =>
  Object.entries(fields).filter(([, field]) => !field.outputOnly && !field.writeOnly);

/** Every place in a resource that holds all its fields, with the first item of each list. */
const placesIn = (fields, at = []) =>
  writable(fields).flatMap(([key, field]) => {
    const path = [...at, key];
    if (field.type.kind === 'object') return placesIn(field.type.fields, path);
    if (!field.type.order?.key) return { path, field };
    return placesIn(field.type.of.fields, [...path, 0]).filter(
      (place) => place.path[path.length + 1] !== field.type.order.key,
    );
  });

/** The same meaning, as the server might spell it. */
function respelt(type, value) {
  if (type.kind === 'reference') return toUrl(value).replace('/v1/', '/beta/');
  if (type.kind === 'int64') return Number(value);
  if (type.kind === 'duration') return { seconds: Number(value.seconds), nanos: 0 };
  if (type.kind === 'object')
    return Object.fromEntries(
      Object.entries(value).map(([key, part]) => [
        key,
        type.fields[key] ? respelt(type.fields[key].type, part) : part,
      ]),
    );
  if (type.kind !== 'list') return value;
  const items = value.map((item) => respelt(type.of, item));
  return type.order === 'ordered' ? items : items.reverse();
}

/** Lists keep one item, but for those of plain values, so that a whole URL map stays small. */
const trimmed = (value, depth = 0) =>
  Array.isArray(value)
    ? value
        .slice(0, depth > 1 && typeof value[0] === 'object' ? 1 : 2)
        .map((item) => trimmed(item, depth + 1))
    : typeof value === 'object'
      ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, trimmed(part, depth + 1)]))
      : value;

describe.each(ALL_COLLECTIONS.filter(isOwnable))('%s', (collection) => {
  const fields = Object.fromEntries(Object.entries(fieldsOf(collection)).filter(([key]) => key !== 'name'));
  const type = { kind: 'object', fields };
  const empty = resource(link('global', collection, 'web'));
  const full = { ...empty, ...trimmed(sample(type, 0)) };
  const places = placesIn(fields);

  test('a change to any one field is that one difference, and taking it back undoes it', () => {
    const wrong = places.filter(({ path, field }) => {
      const changed = withValue(full, path, sample(field.type, 1));
      const changes = diffResources([full], [changed]);
      const found = changes.map((change) =>
        change.path.replace(/\[[^\]]*\]/g, '[0]').replace(/\.(seconds|key)$/, ''),
      );
      return (
        found.join() !== formatPath(path) ||
        diffResources([full], takeFields([changed], [full], changes)).length > 0
      );
    });
    expect(wrong.map(({ path }) => formatPath(path))).toEqual([]);
  });

  test('respelling links and numbers, and reordering sets, is no difference', () => {
    expect(diffResources([full], [respelt(type, full)])).toEqual([]);
  });

  test('a default that the server fills in is no difference', () => {
    const wrong = places.filter(({ path, field }) => {
      const unset = withValue(full, path, undefined);
      const filled = defaultOf(field, unset, valueAt(unset, path.slice(0, -1)));
      return filled !== undefined && diffResources([unset], [withValue(unset, path, filled)]).length > 0;
    });
    expect(wrong.map(({ path }) => formatPath(path))).toEqual([]);
  });
});
