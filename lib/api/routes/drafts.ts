import { z } from 'zod';
import { getConflicts, mergeDraft } from '@/lib/services/changes/conflicts';
import {
  createDraft,
  discardDraft,
  draftFromLoadBalancer,
  getDraft,
  listDrafts,
  saveDraft,
} from '@/lib/services/drafts';
import { pageOf, PageQuery, slice } from '../paging';
import { del, get, post, put } from '../route';
import {
  Created,
  Document,
  FieldAddress,
  GivenDocument,
  named,
  ProjectRef,
  Time,
  TypeCode,
} from '../schemas/common';

const DraftSummary = named('DraftSummary', {
  id: z.string(),
  name: z.string(),
  project: ProjectRef,
  type: TypeCode.optional(),
  loadBalancerId: z.string().optional().describe('Absent for a new load balancer.'),
  baseRevision: z.int().optional(),
  authorName: z.string(),
  mine: z.boolean(),
  updatedAt: Time,
});

const Saved = z.object({ version: z.int(), document: Document });

export const DRAFT_ROUTES = {
  listDrafts: get('/drafts', {
    summary: 'List drafts',
    needs: 'viewer',
    query: PageQuery,
    reply: pageOf(DraftSummary),
    run: async ({ user, query }) => slice(await listDrafts(user), query),
  }),
  draftLoadBalancer: post('/projects/{id}/drafts', {
    summary: 'Draft a new load balancer',
    description: 'A draft need not be valid.',
    needs: 'editor',
    body: z.strictObject({ document: GivenDocument }),
    bodyLimit: 'document',
    reply: Created,
    status: 201,
    run: ({ user, params, body }) => createDraft(user, params.id, body.document),
  }),
  draftEdit: post('/load-balancers/{id}/drafts', {
    summary: 'Draft an edit of a load balancer',
    needs: 'editor',
    body: z.strictObject({
      revision: z.int32().min(1).optional().describe('An older revision to restore.'),
    }),
    reply: Created,
    status: 201,
    run: ({ user, params, body }) => draftFromLoadBalancer(user, params.id, body.revision),
  }),
  getDraft: get('/drafts/{id}', {
    summary: 'Read a draft',
    needs: 'viewer',
    reply: DraftSummary.extend(Saved.shape),
    run: ({ user, params }) => getDraft(user, params.id),
  }),
  saveDraft: put('/drafts/{id}', {
    summary: 'Save your own draft',
    needs: 'editor',
    body: z.strictObject({
      document: GivenDocument,
      version: z
        .int()
        .describe('The version that was read. If the draft has changed since, the answer is 409.'),
    }),
    bodyLimit: 'document',
    reply: Saved,
    run: ({ user, params, body }) => saveDraft(user, params.id, body),
  }),
  getConflicts: get('/drafts/{id}/conflicts', {
    summary: 'List a draft’s conflicts with later revisions',
    needs: 'viewer',
    reply: z.object({
      version: z.int(),
      latestRevision: z.int().optional().describe('Absent if the draft is already based on it.'),
      conflicts: z.array(
        FieldAddress.extend({ latest: z.unknown().optional(), draft: z.unknown().optional() }),
      ),
    }),
    run: ({ user, params }) => getConflicts(user, params.id),
  }),
  mergeDraft: post('/drafts/{id}/merge', {
    summary: 'Move your own draft onto the latest revision',
    description:
      'If the draft or the load balancer has changed since the conflicts were read, the answer is 409.',
    needs: 'editor',
    body: z.strictObject({
      version: z.int(),
      latestRevision: z.int(),
      choices: z
        .array(FieldAddress.extend({ keep: z.enum(['draft', 'latest']) }).strict())
        .describe('One for each conflict.'),
    }),
    bodyLimit: 'document',
    run: ({ user, params, body }) => mergeDraft(user, params.id, body),
  }),
  discardDraft: del('/drafts/{id}', {
    summary: 'Discard a draft',
    needs: 'editor',
    run: ({ user, params }) => discardDraft(user, params.id),
  }),
};
