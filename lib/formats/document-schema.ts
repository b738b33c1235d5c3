import { fieldsOf } from '@/lib/catalog/catalog';
import type { Field, Fields, ValueType } from '@/lib/catalog/field';
import { ALL_COLLECTIONS, COLLECTIONS, type Collection } from '@/lib/model/collections';
import { SUBJECT_KINDS } from '@/lib/model/subjects';

type Schema = Record<string, unknown>;

const definition = (name: string): Schema => ({ $ref: `#/definitions/${name}` });
const listOf = (items: Schema): Schema => ({ type: 'array', items });
const TEXT: Schema = { type: 'string' };

/**
 * The document's JSON Schema, for completion and help in editors. It is in draft 7, which they all read. A
 * resource may hold fields that it doesn't name, as Google adds them; `validate` is what judges a document.
 */
export function documentJsonSchema(): Schema {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Plumbline document',
    description: 'A load balancer: a name and the Compute resources that it owns.',
    type: 'object',
    required: ['resources'],
    additionalProperties: false,
    properties: {
      version: { const: 1 },
      subject: {
        description: 'What the document describes. If it is left out, its resources decide.',
        enum: SUBJECT_KINDS,
      },
      name: TEXT,
      resources: { description: 'What the load balancer owns.', ...listOf(definition('resource')) },
      context: { description: 'What it only refers to. Never written.', ...listOf(definition('resource')) },
      endpoints: byLink('The endpoints of internet and hybrid groups, by the group’s link.', {
        properties: { fqdn: TEXT, ipAddress: TEXT, port: { type: 'integer' } },
      }),
      signedUrlKeys: byLink('Signed URL keys, by the link of their service or bucket.', {
        required: ['keyName'],
        properties: { keyName: TEXT, keyValue: TEXT },
      }),
      setAside: {
        description: 'Values that stopped applying. Never sent.',
        ...listOf({
          type: 'object',
          required: ['resource', 'path', 'value'],
          properties: { resource: TEXT, path: TEXT, value: {}, reason: TEXT },
        }),
      },
    },
    definitions: {
      resource: {
        type: 'object',
        required: ['selfLink'],
        properties: {
          selfLink: { ...TEXT, description: 'Such as projects/my-project/global/backendServices/shop.' },
          kind: { ...TEXT, examples: ALL_COLLECTIONS.map((collection) => COLLECTIONS[collection].kind) },
        },
        allOf: ALL_COLLECTIONS.map((collection) => ({
          if: {
            required: ['selfLink'],
            properties: { selfLink: { ...TEXT, pattern: `/${collection}/[^/]+$` } },
          },
          then: definition(collection),
        })),
      },
      ...Object.fromEntries(ALL_COLLECTIONS.map((collection) => [collection, resourceSchema(collection)])),
    },
  };
}

const byLink = (description: string, item: Schema): Schema => ({
  description,
  type: 'object',
  additionalProperties: listOf({ type: 'object', ...item }),
});

function resourceSchema(collection: Collection): Schema {
  const { kind, noun } = COLLECTIONS[collection];
  const properties = { ...propertiesOf(fieldsOf(collection) ?? {}), kind: { const: kind }, selfLink: TEXT };
  return { title: noun, type: 'object', properties };
}

const propertiesOf = (fields: Fields): Schema =>
  Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, fieldSchema(field)]));

function fieldSchema({ label, help, type, outputOnly, default: unset }: Field): Schema {
  if (outputOnly) return { title: label, readOnly: true };
  return {
    title: label,
    description: help,
    ...valueSchema(type),
    default: typeof unset === 'function' ? undefined : unset,
  };
}

function valueSchema(type: ValueType): Schema {
  switch (type.kind) {
    case 'boolean':
      return { type: 'boolean' };
    case 'string':
      // YAML reads an unquoted port as a number.
      return type.format === 'port' || type.format === 'portRange'
        ? { anyOf: [TEXT, { type: 'integer' }] }
        : TEXT;
    case 'reference':
      return TEXT;
    case 'integer':
    case 'float':
      return { type: type.kind === 'float' ? 'number' : 'integer', minimum: type.min, maximum: type.max };
    case 'int64':
      return {
        anyOf: [
          { type: 'integer', minimum: type.min, maximum: type.max },
          { ...TEXT, pattern: '^-?\\d+$' },
        ],
      };
    case 'duration':
      return {
        type: 'object',
        properties: { seconds: valueSchema({ kind: 'int64', min: 0 }), nanos: { type: 'integer' } },
      };
    case 'enum':
      return { enum: type.choices.map(({ value }) => value) };
    case 'object':
      return { type: 'object', properties: propertiesOf(type.fields) };
    case 'map':
      return { type: 'object', additionalProperties: TEXT };
    case 'list':
      return { ...listOf(valueSchema(type.of)), maxItems: type.maxItems };
  }
}
