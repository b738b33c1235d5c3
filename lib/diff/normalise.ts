import { fieldAtPathText } from '@/lib/catalog/describe-value';
import { isBlank } from '@/lib/catalog/values';
import { asObject, canonicalJson, isObject, sameJson, type Json, type JsonObject } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import {
  childOf,
  defaultAt,
  fieldsIn,
  isServerOwned,
  itemOf,
  presenceMatters,
  rootOf,
  type Node,
} from './node';
import { heldDigest, secretKeyOf } from './secrets';
import { isGoogleApiUrl, spellReference, spellScalar } from './spelling';

/** A resource's configuration in one spelling: no defaults, no output-only fields, and digests for secrets. */
export const normalise = (resource: Resource): JsonObject => normalFields(rootOf(resource));

/** The value in one spelling, or nothing where it is unset. It may still be the default. */
export function normalValue(node: Node): Json | undefined {
  const { value, type, owner } = node;
  if (node.field?.secret) return heldDigest(node.parent, node.key) || undefined;
  if (value === undefined || isBlank(value)) return undefined;
  if (type?.kind === 'enum' && type.choices.some((one) => one.meansUnset && one.value === value))
    return undefined;
  if (Array.isArray(value)) return normalList(node, value);
  if (isObject(value) && type?.kind !== 'duration') {
    const fields = normalFields(node);
    return Object.keys(fields).length > 0 || presenceMatters(node) ? fields : undefined;
  }
  if (typeof value === 'string' && (type ? type.kind === 'reference' : isGoogleApiUrl(value)))
    return owner.withProjectId(
      spellReference(value, owner.identity, type?.kind === 'reference' ? type.to : []),
    );
  return type ? spellScalar(value, type) : value;
}

/** A whole list item of a difference, without the defaults that Google fills in. Any other value stays as it is. */
export function normalItem(
  { resource, path }: { resource: Link; path: string },
  value: Json | undefined,
): Json | undefined {
  const type =
    path.endsWith(']') && isObject(value) && fieldAtPathText(partsOf(resource).collection, path)?.type;
  return type
    ? normalValue({ ...rootOf({ kind: '', selfLink: resource }), role: 'item', type, value })
    : value;
}

/** Whether a normal value is what leaving this place unset would mean. */
export function isDefaultAt(node: Node, normal: Json | undefined): boolean {
  const fallback = defaultAt(node);
  return fallback !== undefined && sameJson(normal, normalValue({ ...node, value: fallback }));
}

/** The keys that hold configuration in an object. A secret counts where only its digest is there. */
export function configurationKeys(node: Node, isWanted: (key: string) => boolean = () => true): string[] {
  const fields = fieldsIn(node);
  const keys = new Set<string>();
  for (const key of Object.keys(asObject(node.value))) {
    const secret = secretKeyOf(key);
    keys.add(secret !== undefined && fields[secret]?.secret ? secret : key);
  }
  return [...keys].filter((key) => {
    if (!isWanted(key)) return false;
    const child = childOf(node, key);
    return !isServerOwned(node, child) && !child.field?.writeOnly;
  });
}

function normalFields(node: Node): JsonObject {
  return Object.fromEntries(
    configurationKeys(node).flatMap((key) => {
      const child = childOf(node, key);
      const normal = isEmptyMapEntry(node, child) ? '' : normalValue(child);
      return normal === undefined || isDefaultAt(child, normal) ? [] : [[key, normal]];
    }),
  );
}

/** A label with empty text is still a label. */
export const isEmptyMapEntry = (node: Node, child: Node): boolean =>
  node.type?.kind === 'map' && child.value === '';

function normalList(node: Node, items: Json[]): Json[] {
  const normal = items.map((item) => normalValue(itemOf(node, item)) ?? item);
  if (node.type?.kind !== 'list' || node.type.order === 'ordered') return normal;
  const byText = new Map(normal.map((item) => [canonicalJson(item), item]));
  return [...byText].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, item]) => item);
}
