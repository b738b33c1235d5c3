import { z } from 'zod';
import { getChange, listChanges } from '@/lib/services/changes/queries';
import {
  approveChange,
  commentOnChange,
  rejectChange,
  reopenChange,
  withdrawChange,
} from '@/lib/services/changes/review';
import { PageQuery, pageOf, upToLimit } from '../paging';
import { route } from '../route';
import { Change, ChangeSummary } from '../schemas/changes';
import { Created, FieldAddress, Flag, Id } from '../schemas/common';
import { changeReply, withUrl } from './change-reply';

const version = z
  .int()
  .optional()
  .describe('The version that was read. If it has been revised since, the answer is 409.');

export const CHANGE_ROUTES = [
  route(
    {
      name: 'listChanges',
      method: 'get',
      path: '/changes',
      summary: 'List changes, newest first',
      needs: 'viewer',
      query: PageQuery.extend({
        projectId: Id.optional(),
        loadBalancerId: Id.optional(),
        search: z.string().max(200).optional().describe('Part of a title, or of a load balancer’s name.'),
        open: Flag.optional(),
        waiting: Flag.optional().describe('Only those that need something from the token’s owner.'),
      }),
      reply: pageOf(ChangeSummary),
    },
    async ({ user, query: { cursor, limit, ...filter } }) =>
      upToLimit(
        (await listChanges(user, { ...filter, before: cursor, limit: limit + 1 })).map(withUrl),
        limit,
      ),
  ),
  route(
    {
      name: 'getChange',
      method: 'get',
      path: '/changes/{id}',
      summary: 'Read a change, with its plan, reviews and progress',
      needs: 'viewer',
      query: z.object({
        version: z.coerce.number().int().min(1).max(1e6).optional().describe('An earlier version.'),
      }),
      reply: Change,
    },
    async ({ user, params, query }) => withUrl(await getChange(user, params.id, query.version)),
  ),
  route(
    {
      name: 'approveChange',
      method: 'post',
      path: '/changes/{id}/approve',
      summary: 'Approve somebody else’s change',
      needs: 'approver',
      body: z.strictObject({ comment: z.string().optional(), version }),
      reply: Change,
    },
    async ({ user, params, body }) => {
      await approveChange(user, params.id, body.comment, body.version);
      return changeReply(user, params);
    },
  ),
  route(
    {
      name: 'rejectChange',
      method: 'post',
      path: '/changes/{id}/reject',
      summary: 'Request changes',
      needs: 'approver',
      body: z.strictObject({ comment: z.string(), version }),
      reply: Change,
    },
    async ({ user, params, body }) => {
      await rejectChange(user, params.id, body.comment, body.version);
      return changeReply(user, params);
    },
  ),
  route(
    {
      name: 'commentOnChange',
      method: 'post',
      path: '/changes/{id}/comments',
      summary: 'Comment on a change, or on one of its fields',
      needs: 'editor',
      body: z.strictObject({ comment: z.string(), field: FieldAddress.strict().optional() }),
    },
    ({ user, params, body }) => commentOnChange(user, params.id, body.comment, body.field),
  ),
  route(
    {
      name: 'withdrawChange',
      method: 'post',
      path: '/changes/{id}/withdraw',
      summary: 'Withdraw a change',
      needs: 'editor',
      reply: Change,
    },
    async ({ user, params }) => {
      await withdrawChange(user, params.id);
      return changeReply(user, params);
    },
  ),
  route(
    {
      name: 'reviseChange',
      method: 'post',
      path: '/changes/{id}/drafts',
      summary: 'Open a draft to revise a change',
      description: 'Proposing the draft makes the change’s next version.',
      needs: 'editor',
      reply: Created,
      status: 201,
    },
    ({ user, params }) => reopenChange(user, params.id),
  ),
];
