import { z } from 'zod';
import {
  applyBatch,
  approveBatch,
  rejectBatch,
  resumeBatch,
  withdrawBatch,
} from '@/lib/services/batches/decide';
import { getBatch, listBatches } from '@/lib/services/batches/queries';
import { runtime } from '@/lib/services/runtime';
import { urls } from '@/lib/urls';
import { pageOf, PageQuery, upToLimit } from '../paging';
import { get, post, type Description, type Route } from '../route';
import {
  ChangeStatus,
  Moment,
  NamedRisks,
  Part,
  RULE_STANDING,
  RuleVerdicts,
  WaitsFor,
} from '../schemas/changes';
import { Flag, Id, named, Permission, Time } from '../schemas/common';
import { SET_TIME, TIMING } from '../schemas/windows';

const BatchSummary = named('BatchSummary', {
  id: z.string(),
  url: z.string().describe('Its review page.'),
  title: z.string(),
  status: ChangeStatus.describe(
    'A change’s statuses. `failed` means that the batch has stopped and needs a person.',
  ),
  authorName: z.string(),
  followsId: z
    .string()
    .optional()
    .describe('The change whose approval covers it, if it has no review of its own.'),
  together: z
    .boolean()
    .describe('Its parts run at once, and one that stops does not stop the rest. True for a drain.'),
  isEmergency: z.boolean().describe('Somebody on call started it without approval.'),
  approvals: z.int(),
  approvalsNeeded: z.int(),
  ...RULE_STANDING,
  waitsFor: WaitsFor,
  total: z.int().describe('How many parts it has.'),
  settled: z.int().describe('How many are applied or skipped.'),
  waitsForMe: z.boolean(),
  createdAt: Time,
  finishedAt: Time.optional(),
  ...SET_TIME,
});

const Batch = BatchSummary.extend({
  ...TIMING,
  description: z.string(),
  parts: z.array(Part).describe('The parts in this token’s projects, in the order in which they run.'),
  toAcknowledge: NamedRisks.describe(
    'An approval must send their ids, and so must an apply with no approval.',
  ),
  rules: RuleVerdicts.describe(
    'The team rules, while it is in review. Each part is checked again before it runs.',
  ),
  history: z.array(Moment),
  may: z.record(z.string(), Permission),
}).meta({ id: 'Batch' });

const withUrl = <View extends { id: string }>(batch: View): View & { url: string } => ({
  ...batch,
  url: runtime().settings.url + urls.batch(batch.id),
});

/** Whatever makes or moves a batch answers with it as it then stands. */
export const postBatch = <Path extends string, Body extends z.ZodType>(
  path: Path,
  description: Description<Path, z.ZodObject, Body, z.ZodType<unknown, { id: string } | void>>,
): Route =>
  post(path, {
    ...description,
    reply: Batch,
    async run(call) {
      const { id } = (await description.run(call)) ?? (call.params as { id: string });
      return withUrl(await getBatch(call.user, id));
    },
  });

const acknowledge = z.array(z.string()).optional().describe('The ids in `toAcknowledge`.');

export const BATCH_ROUTES = {
  listBatches: get('/batches', {
    summary: 'List batches, newest first',
    needs: 'viewer',
    query: PageQuery.extend({ projectId: Id.optional(), open: Flag.optional() }),
    reply: pageOf(BatchSummary),
    run: async ({ user, query: { cursor, limit, ...filter } }) =>
      upToLimit(
        (await listBatches(user, { ...filter, before: cursor, limit: limit + 1 })).map(withUrl),
        limit,
      ),
  }),
  getBatch: get('/batches/{id}', {
    summary: 'Read a batch',
    needs: 'viewer',
    reply: Batch,
    run: async ({ user, params }) => withUrl(await getBatch(user, params.id)),
  }),
  approveBatch: postBatch('/batches/{id}/approve', {
    summary: 'Approve every part of a batch',
    description: 'It needs the role in every project of the batch, and somebody other than its author.',
    needs: 'approver',
    body: z.strictObject({ comment: z.string().optional(), acknowledge }),
    run: ({ user, params, body }) => approveBatch(user, params.id, body.comment, body.acknowledge),
  }),
  rejectBatch: postBatch('/batches/{id}/reject', {
    summary: 'Request changes to a batch',
    needs: 'approver',
    body: z.strictObject({ comment: z.string() }),
    run: ({ user, params, body }) => rejectBatch(user, params.id, body.comment),
  }),
  applyBatch: postBatch('/batches/{id}/apply', {
    summary: 'Start a batch',
    description:
      'Unless it is `together`, its parts run one at a time, and it stops at the first that fails.',
    needs: 'editor',
    body: z.strictObject({ acknowledge }),
    status: 202,
    run: ({ user, params, body }) => applyBatch(user, params.id, body.acknowledge),
  }),
  resumeBatch: postBatch('/batches/{id}/resume', {
    summary: 'Resume a batch that has stopped',
    needs: 'editor',
    body: z.strictObject({ skip: z.boolean().optional().describe('Leave out the part that stopped it.') }),
    status: 202,
    run: ({ user, params, body }) => resumeBatch(user, params.id, body),
  }),
  withdrawBatch: postBatch('/batches/{id}/withdraw', {
    summary: 'Withdraw a batch',
    description:
      'Only its author or an administrator can. No further part starts, and what was applied stays. Where approvals are needed, a follow-up needs an administrator, or an approver who is not its author.',
    needs: 'editor',
    run: ({ user, params }) => withdrawBatch(user, params.id),
  }),
};
