import { z } from 'zod';
import type { PlanPart } from '@/lib/change/published';
import { RISK_KINDS } from '@/lib/journey/finding';
import type { Json } from '@/lib/model/json';
import { toLink } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import { isStorable, text } from '../input';

const MOST_PARTS = 200;

const Link = z
  .string()
  .refine((given) => isStorable(given) && toLink(given) === given, 'Give a link that starts with projects/.');
const Texts = z.array(z.string());
const Value = (z.unknown() as z.ZodType<Json>).optional();
const Field = z.object({ resource: Link, path: z.string() });
const Resources = z.array(z.looseObject({ kind: z.string(), selfLink: Link }) as z.ZodType<Resource>);

const Fate = z
  .object({
    destinations: z.array(z.object({ service: z.string(), weight: z.number() })),
    redirect: z.object({ status: z.int(), url: z.string() }).nullable(),
    rewrite: z.object({ host: z.string(), path: z.string(), url: z.string() }).nullable(),
  })
  .optional();

const Rerouting = z.object({
  hosts: Texts,
  path: z.string(),
  conditions: z.array(z.object({ in: z.enum(['header', 'query']), name: z.string(), value: z.string() })),
  url: z.string(),
  before: Fate,
  after: Fate,
});

const Question = z.discriminatedUnion('about', [
  z.object({
    about: z.literal('backends'),
    resource: Link,
    shrinks: z.boolean(),
    takesOver: z.boolean(),
    requests: z.string(),
    example: z.string(),
    noun: z.enum(['instance', 'endpoint']),
    groups: z.array(
      z.object({
        link: Link,
        probedBy: Link.optional(),
        mayBeSilent: z.boolean(),
        isOutside: z.boolean(),
        losesEndpoints: z.boolean().optional(),
      }),
    ),
  }),
  z.object({
    about: z.literal('certificates'),
    resource: Link,
    hosts: Texts.min(1),
    certificates: z.array(Link),
    isSeenTo: z.boolean(),
  }),
]);

const Part = z.object({
  projectId: text('The project’s id', 64),
  summary: Texts,
  risks: z.array(
    z.object({
      kind: z.enum(RISK_KINDS),
      resource: z.string(),
      message: z.string(),
      example: z.string(),
      quotes: z.array(Link).optional(),
    }),
  ),
  unchecked: Texts,
  inferred: Texts,
  problems: z.array(
    z.object({
      resource: z.string(),
      path: z.string(),
      severity: z.enum(['error', 'warning']),
      rule: z.string(),
      message: z.string(),
      fix: z.string(),
    }),
  ),
  impact: z.array(z.object({ frontends: Texts, reroutings: z.array(Rerouting), gaps: Texts })),
  questions: z
    .array(Question)
    .describe('What the console asks Google about, such as the health of backends.'),
  urlMaps: z.array(z.object({ resource: Link, address: z.string().optional(), lines: Texts })),
  addresses: z.array(z.object({ resource: Link, address: z.string() })),
  changes: z.array(Field.extend({ before: Value, after: Value })),
  before: Resources,
  after: Resources,
  uncompared: z.array(Field).describe('The fields that are sensitive, or not known yet.'),
}) satisfies z.ZodType<PlanPart>;

export const Publication = z.strictObject({
  pullRequest: text('The pull request', 500)
    .min(1, 'Name the pull request.')
    .describe('Its URL, or any other name. Publishing under the same name again makes a new version.'),
  name: text('The plan’s name', 100).optional().describe('Names this plan, if one pull request has several.'),
  title: text('The title', 200).optional(),
  commit: text('The commit', 100).optional(),
  parts: z
    .array(Part)
    .max(MOST_PARTS)
    .refine(
      (parts) => new Set(parts.map(({ projectId }) => projectId)).size === parts.length,
      'Give each project once.',
    )
    .describe('One for each project that the plan changes, as `plumbline review --publish` makes them.'),
});
