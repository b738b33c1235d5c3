import { z } from 'zod';

/** An object that the OpenAPI document describes once, under this name. */
export const named = <Shape extends z.ZodRawShape>(id: string, shape: Shape): z.ZodObject<Shape> =>
  z.object(shape).meta({ id });

export const Id = z.string().regex(/^[\w-]{1,64}$/, 'That is not the id of anything here.');

export const Time = z.iso.datetime();

export const GivenTime = z.iso
  .datetime({ offset: true, error: 'Give a time with its zone, such as 2026-01-31T09:00:00Z.' })
  .transform((time) => new Date(time).toISOString());

export const Link = z.string().describe('A resource’s link, starting with `projects/`.');

export const Flag = z.enum(['true', 'false']).transform((word) => word === 'true');

export const Created = named('Created', { id: z.string() });

/** In a reply, a word from a list that can grow: a client made for today's list must still read tomorrow's. */
export const oneOf = (...known: string[]): z.ZodString =>
  z.string().describe(`Known values: ${known.join(', ')}.`);

export const Severity = z.enum(['critical', 'high', 'medium', 'low']);

export const Permission = named('Permission', { allowed: z.boolean(), reason: z.string().optional() });

export const ProjectRef = named('ProjectRef', {
  id: z.string(),
  name: z.string().describe('The project’s id in Google Cloud.'),
  connection: oneOf('sandbox', 'google', 'endpoint'),
});

export const NamedRef = z.object({ id: z.string(), name: z.string() });

export const Titled = NamedRef.extend({
  title: z.string().describe('Its Kubernetes name, or else its name.'),
});

export const FieldAddress = z.object({
  resource: Link,
  path: z.string().describe('Such as `backends[group=…].capacityScaler`. Empty for the whole resource.'),
});

export const FieldChange = FieldAddress.extend({
  before: z.unknown().optional(),
  after: z.unknown().optional(),
}).meta({ id: 'FieldChange' });

export const Problem = FieldAddress.extend({
  severity: z.enum(['error', 'warning']),
  rule: z.string(),
  message: z.string(),
  fix: z.string(),
  quotes: z.array(z.string()).optional().describe('Resources in other projects that it depends on.'),
}).meta({ id: 'Problem' });

export const TypeCode = z
  .string()
  .describe('The code of the load balancer’s type, such as GA for global external Application.');

export const Resource = z
  .looseObject({ kind: z.string(), selfLink: z.string() })
  .meta({ id: 'Resource', description: 'As the Compute API writes it.' });

export const Document = z
  .looseObject({ version: z.literal(1), name: z.string().optional(), resources: z.array(Resource) })
  .meta({
    id: 'Document',
    description:
      'A load balancer. /document.schema.json describes every field. It holds secrets only as references.',
  });

/** The services read it, and name the place of any fault. */
export const GivenDocument = z
  .union([z.looseObject({}), z.array(z.unknown())], 'Give a document, a list of resources, or one resource.')
  .meta({
    id: 'GivenDocument',
    description: 'A document, a list of resources, or one resource. See /document.schema.json.',
  });
