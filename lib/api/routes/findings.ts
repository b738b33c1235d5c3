import { z } from 'zod';
import { CHECK_NAMES, FINDING_SEVERITIES } from '@/lib/findings/checks';
import { WRITERS } from '@/lib/model/owner-signs';
import { FINDING_STATES } from '@/lib/records/findings';
import { proposeFixes } from '@/lib/services/findings/fix';
import {
  countFindingsFor,
  exportFindings,
  findingFilterSchema,
  listFindings,
} from '@/lib/services/findings/queries';
import { endWaiver, waiveFindings } from '@/lib/services/findings/waivers';
import { countIn, pageOf, PageQuery } from '../paging';
import { del, get, post } from '../route';
import { GivenTime, Id, Link, named, oneOf, Permission, ProjectRef, Time } from '../schemas/common';
import { postBatch } from './batches';

const Finding = named('Finding', {
  id: z.string(),
  state: oneOf(...FINDING_STATES),
  check: oneOf(...CHECK_NAMES).optional(),
  severity: oneOf(...FINDING_SEVERITIES).optional(),
  project: ProjectRef,
  resource: Link.optional(),
  loadBalancers: z.array(z.object({ id: z.string().optional(), name: z.string() })),
  writer: oneOf(...WRITERS),
  message: z.string(),
  fix: z.string().optional(),
  since: Time,
  remedy: z.string().optional().describe('What Plumbline would do to fix it.'),
  snippet: z
    .object({ language: oneOf('Terraform', 'Ingress', 'Gateway', 'gcloud'), text: z.string() })
    .optional()
    .describe('The fix, for the tool that manages the resource.'),
  adoptable: z
    .object({ id: z.string(), name: z.string() })
    .optional()
    .describe('The watched load balancer to adopt, so that Plumbline can fix it.'),
  batchId: z.string().optional().describe('The open batch that will fix it.'),
  waiver: z.object({ id: z.string(), reason: z.string(), userName: z.string(), expiresAt: Time }).optional(),
  may: z.object({ fix: Permission, waive: Permission }),
});

const findingIds = z.array(Id);

export const FINDING_ROUTES = {
  listFindings: get('/findings', {
    summary: 'List findings, the worst first',
    description:
      '`state=unchecked` lists what could not be checked. Read that too before you call a project clean.',
    needs: 'viewer',
    query: PageQuery.extend(findingFilterSchema.shape),
    reply: pageOf(Finding),
    async run({ user, query: { cursor, limit, ...filter } }) {
      const skip = countIn(cursor) ?? 0;
      const found = await listFindings(user, filter, { skip, take: limit + 1 });
      return { items: found.slice(0, limit), next: found.length > limit ? String(skip + limit) : undefined };
    },
  }),
  countFindings: get('/findings/summary', {
    summary: 'Count findings',
    needs: 'viewer',
    query: findingFilterSchema,
    reply: z.object({
      states: z.object({ open: z.int(), waived: z.int(), unchecked: z.int() }),
      checks: z.record(z.string(), z.int().optional()),
      projects: z.int(),
      projectsBehind: z
        .int()
        .describe('Projects that have changed since their last check, or were never checked.'),
      projectsOverdue: z.int().describe('Projects whose next scan is overdue.'),
    }),
    run: ({ user, query }) => countFindingsFor(user, query),
  }),
  exportFindings: get('/findings/export', {
    summary: 'Download findings as CSV',
    needs: 'viewer',
    query: findingFilterSchema,
    download: ['text/csv'],
    run: ({ user, query }) => exportFindings(user, query),
  }),
  proposeFixes: postBatch('/batches', {
    summary: 'Propose a batch that fixes findings',
    needs: 'editor',
    body: z.strictObject({
      findingIds,
      description: z.string().optional(),
      ticket: z.string().optional(),
      sampleRate: z
        .number()
        .optional()
        .describe('The share of requests to log, where logging is turned on. The default is 1.'),
    }),
    status: 201,
    run: ({ user, body: { findingIds: ids, ...options } }) => proposeFixes(user, ids, options),
  }),
  waiveFindings: post('/waivers', {
    summary: 'Waive findings until a time',
    needs: 'approver',
    body: z.strictObject({
      findingIds,
      reason: z.string(),
      expiresAt: GivenTime.describe('A year ahead at most.'),
    }),
    run: ({ user, body: { findingIds: ids, ...waiver } }) => waiveFindings(user, ids, waiver),
  }),
  endWaiver: del('/waivers/{id}', {
    summary: 'End a waiver',
    needs: 'approver',
    run: ({ user, params }) => endWaiver(user, params.id),
  }),
};
