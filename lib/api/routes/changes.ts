import { z } from 'zod';
import { CHANGE_KINDS, CHANGE_STATUSES } from '@/lib/change/life';
import { RISK_FILTERS } from '@/lib/change/risk-marks';
import { checkChangeLive } from '@/lib/services/changes/live';
import { getChange, listChanges } from '@/lib/services/changes/queries';
import {
  approveChange,
  commentOnChange,
  rejectChange,
  reopenChange,
  withdrawChange,
} from '@/lib/services/changes/review';
import { applyChange, applyInEmergency, resumeChange } from '@/lib/services/changes/start';
import { runtime } from '@/lib/services/runtime';
import { urls } from '@/lib/urls';
import { pageOf, PageQuery, upToLimit } from '../paging';
import { get, post, type Description, type Route } from '../route';
import { Change, ChangeSummary } from '../schemas/changes';
import { Created, FieldAddress, Flag, Id } from '../schemas/common';

export const withUrl = <Change extends { id: string }>(change: Change): Change & { url: string } => ({
  ...change,
  url: runtime().settings.url + urls.change(change.id),
});

/** Whatever makes or moves a change answers with it as it then stands: the one made, or else the one in the path. */
export const postChange = <Path extends string, Body extends z.ZodType>(
  path: Path,
  description: Description<Path, z.ZodObject, Body, z.ZodType<unknown, { id: string } | void>>,
): Route =>
  post(path, {
    ...description,
    reply: Change,
    async run(call) {
      const { id } = (await description.run(call)) ?? (call.params as { id: string });
      return withUrl(await getChange(call.user, id));
    },
  });

const version = z
  .int()
  .optional()
  .describe(
    'The version that was read. The answer is 409 if it is not the latest, or if the change has several versions and this is left out.',
  );

const acknowledge = z
  .array(z.string())
  .optional()
  .describe(
    'The ids of the risks that you accept, from `toAcknowledge`. The answer is 409 if one is missing.',
  );

export const CHANGE_ROUTES = {
  listChanges: get('/changes', {
    summary: 'List changes, newest first',
    needs: 'viewer',
    query: PageQuery.extend({
      projectId: Id.optional(),
      loadBalancerId: Id.optional(),
      search: z
        .string()
        .max(200)
        .optional()
        .describe('Search words. Each must be in the title, the load balancer’s name or the author’s name.'),
      status: z.enum(CHANGE_STATUSES).optional(),
      kind: z.enum(CHANGE_KINDS).optional(),
      risk: z.enum(RISK_FILTERS).optional().describe('`none` is no risk, with nothing left unchecked.'),
      open: Flag.optional(),
      waiting: Flag.optional().describe('Only those that need something from the token’s owner.'),
    }),
    reply: pageOf(ChangeSummary),
    run: async ({ user, query: { cursor, limit, ...filter } }) =>
      upToLimit(
        (await listChanges(user, { ...filter, before: cursor, limit: limit + 1 })).map(withUrl),
        limit,
      ),
  }),
  getChange: get('/changes/{id}', {
    summary: 'Read a change, with its plan, reviews and progress',
    needs: 'viewer',
    query: z.object({
      version: z.coerce.number().int().min(1).max(1e6).optional().describe('An earlier version.'),
    }),
    reply: Change,
    run: async ({ user, params, query }) => withUrl(await getChange(user, params.id, query.version)),
  }),
  checkChangeLive: postChange('/changes/{id}/live-check', {
    summary: 'Check again the backends and certificates that a change in review relies on',
    needs: 'viewer',
    run: ({ user, params }) => checkChangeLive(user, params.id),
  }),
  approveChange: postChange('/changes/{id}/approve', {
    summary: 'Approve somebody else’s change',
    needs: 'approver',
    body: z.strictObject({ comment: z.string().optional(), version, acknowledge }),
    run: ({ user, params, body }) =>
      approveChange(user, params.id, body.comment, body.version, body.acknowledge),
  }),
  rejectChange: postChange('/changes/{id}/reject', {
    summary: 'Request changes',
    needs: 'approver',
    body: z.strictObject({ comment: z.string(), version }),
    run: ({ user, params, body }) => rejectChange(user, params.id, body.comment, body.version),
  }),
  commentOnChange: post('/changes/{id}/comments', {
    summary: 'Comment on a change, or on one of its fields',
    needs: 'editor',
    body: z.strictObject({ comment: z.string(), field: FieldAddress.strict().optional() }),
    run: ({ user, params, body }) => commentOnChange(user, params.id, body.comment, body.field),
  }),
  withdrawChange: postChange('/changes/{id}/withdraw', {
    summary: 'Withdraw a change',
    needs: 'editor',
    run: ({ user, params }) => withdrawChange(user, params.id),
  }),
  reviseChange: post('/changes/{id}/drafts', {
    summary: 'Open a draft to revise a change',
    description: 'Proposing the draft makes the change’s next version.',
    needs: 'editor',
    reply: Created,
    status: 201,
    run: ({ user, params }) => reopenChange(user, params.id),
  }),
};

export const Consent = z.strictObject({
  confirmation: z
    .string()
    .optional()
    .describe('The load balancer’s name. A plan that stops traffic needs it.'),
  version,
  acknowledge,
});

const STARTS_A_RUN = {
  description: 'It runs as a job: read the change until its status is neither queued nor applying.',
  status: 202,
} as const;

export const APPLY_ROUTES = {
  applyChange: postChange('/changes/{id}/apply', {
    ...STARTS_A_RUN,
    summary: 'Apply an approved change',
    needs: 'editor',
    body: Consent,
    run: ({ user, params, body }) => applyChange(user, params.id, body),
  }),
  applyInEmergency: postChange('/changes/{id}/emergency-apply', {
    ...STARTS_A_RUN,
    summary: 'Apply a change without its approvals',
    description:
      'The on-call right is enough for a block of addresses, a revert of drift, or the undo of a change from the last 24 hours. It runs as a job, and is reviewed afterwards.',
    needs: 'administrator',
    body: Consent.extend({ reason: z.string() }),
    run: ({ user, params, body: { reason, ...consent } }) =>
      applyInEmergency(user, params.id, reason, consent),
  }),
  resumeChange: postChange('/changes/{id}/resume', {
    ...STARTS_A_RUN,
    summary: 'Resume from the step that failed',
    needs: 'editor',
    body: z.strictObject({ version: z.int().optional().describe('The version that was read.'), acknowledge }),
    run: ({ user, params, body }) => resumeChange(user, params.id, body),
  }),
};
