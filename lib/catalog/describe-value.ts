import { isObject, type Json, type JsonObject } from '@/lib/model/json';
import { lastSegment, parseLink } from '@/lib/model/link';
import { parseSecretReference } from '@/lib/model/secret-reference';
import { fieldAt, fieldsInside, fieldsOf } from './catalog';
import type { Field, ValueType } from './field';
import { stepsOf } from './keyed-path';
import { formatTyped } from './typed-values';
import { fieldIn, isBlank } from './values';

const SECRET = '(secret)';
const DIFF_MASK = /^\(secret(, changed)?\)$/;
const MOST_ITEMS = 12;

/** A value in words for a page. It never shows a secret, however deep it lies. */
export function describeValue(field: Field | undefined, value: Json | undefined): string {
  if (value === undefined || isBlank(value)) return 'Not set';
  if (field?.secret) return typeof value === 'string' && DIFF_MASK.test(value) ? value : SECRET;
  return describeAs(field?.type, value);
}

function describeAs(type: ValueType | undefined, value: Json): string {
  // A diff may hand over one item of a list together with the list's field.
  const own = type?.kind === 'list' ? type.of : type;
  if (Array.isArray(value)) return describeItems(own, value);
  if (typeof value === 'boolean') return value ? 'On' : 'Off';
  if (isObject(value)) return own?.kind === 'duration' ? formatTyped(own, value) : describeParts(own, value);
  if (parseSecretReference(value)) return SECRET;
  if (own?.kind === 'enum')
    return own.choices.find((choice) => choice.value === value)?.label ?? String(value);
  if (own?.kind === 'reference' || (own?.kind === 'string' && own.orReferenceTo))
    return shortLink(String(value));
  if (own?.kind === 'string' && own.format === 'pem') return `PEM text, ${String(value).length} characters`;
  return own ? formatTyped(own, value) : String(value);
}

function describeItems(type: ValueType | undefined, items: Json[]): string {
  const shown = items.slice(0, MOST_ITEMS).map((item) => describeAs(type, item));
  const rest = items.length - shown.length;
  return shown.join(items.some(isObject) ? '; ' : ', ') + (rest > 0 ? ` and ${rest} more` : '');
}

function describeParts(type: ValueType | undefined, object: JsonObject): string {
  const fields = (type && fieldsInside(type)) ?? {};
  const parts = Object.entries(object).flatMap(([key, value]) => {
    const field = fieldIn(fields, key);
    if (field?.outputOnly || (isBlank(value) && type?.kind !== 'map')) return [];
    const words = describeValue(field, value);
    const isNested = typeof value === 'object' && field?.type.kind !== 'duration' && /[,;:] /.test(words);
    return `${field?.label ?? key}: ${isNested ? `(${words})` : words}`;
  });
  return parts.join(', ') || 'Default settings';
}

/** Zonal groups often share a name, so theirs keeps its zone. */
export function shortLink(text: string): string {
  const parts = parseLink(text, '-');
  if (!parts) return text.includes('projects/') ? lastSegment(text) : text;
  return parts.scope.startsWith('zones/') ? `${parts.name} (${lastSegment(parts.scope)})` : parts.name;
}

/** `backends[0].capacityScaler` or `backends[group=…].capacityScaler`, as "Backends › web › Capacity scaler". */
export function labelOfPath(collection: string, pathText: string): string {
  let fields = fieldsOf(collection);
  const words = stepsOf(pathText).map((step) => {
    if (typeof step === 'number') return `Item ${step + 1}`;
    if (typeof step === 'object')
      return step.key === 'priority' ? `Priority ${step.text}` : shortLink(step.text);
    if (step === 'signedUrlKeys') return 'Signed URL keys';
    const field = fields && fieldIn(fields, step);
    fields = field && fieldsInside(field.type);
    return field?.label ?? step;
  });
  return words.join(' › ');
}

/** The field at an indexed or keyed path. Where the path ends at a list's item, it has the item's type. */
export function fieldAtPathText(collection: string, pathText: string): Field | undefined {
  const path = stepsOf(pathText).map((step) => (typeof step === 'object' ? 0 : step));
  const field = fieldAt(collection, path);
  return field?.type.kind === 'list' && typeof path.at(-1) === 'number'
    ? { ...field, type: field.type.of }
    : field;
}
