import { z } from 'zod';
import {
  proposeDeletion,
  proposeDocument,
  proposeDraft,
  proposeRevert,
} from '@/lib/services/changes/propose';
import { route } from '../route';
import { Change, Notes } from '../schemas/changes';
import { GivenDocument, Id } from '../schemas/common';
import { changeReply } from './change-reply';

const PROPOSES = { method: 'post', needs: 'editor', reply: Change, status: 201 } as const;

export const PROPOSAL_ROUTES = [
  route(
    {
      ...PROPOSES,
      name: 'proposeLoadBalancer',
      path: '/projects/{id}/changes',
      summary: 'Propose a new load balancer',
      body: Notes.extend({ document: GivenDocument }),
      bodyLimit: 'document',
    },
    async ({ user, params, body: { document, ...notes } }) =>
      changeReply(user, await proposeDocument(user, { projectId: params.id }, document, notes)),
  ),
  route(
    {
      ...PROPOSES,
      name: 'proposeEdit',
      path: '/load-balancers/{id}/changes',
      summary: 'Propose a load balancer’s next state',
      description: 'What the document leaves out is deleted.',
      body: Notes.extend({
        document: GivenDocument,
        baseRevision: z
          .int32()
          .min(1)
          .optional()
          .describe('The revision that was edited. What others have changed since then stays.'),
        revertDrift: z.boolean().optional().describe('Also put back what has drifted.'),
      }),
      bodyLimit: 'document',
    },
    async ({ user, params, body: { document, baseRevision, revertDrift, ...notes } }) =>
      changeReply(
        user,
        await proposeDocument(
          user,
          { loadBalancerId: params.id, baseRevision, revertDrift },
          document,
          notes,
        ),
      ),
  ),
  route(
    {
      ...PROPOSES,
      name: 'proposeDeletion',
      path: '/load-balancers/{id}/deletion',
      summary: 'Propose to delete a load balancer',
      body: Notes,
    },
    async ({ user, params, body }) => changeReply(user, await proposeDeletion(user, params.id, body)),
  ),
  route(
    {
      ...PROPOSES,
      name: 'proposeRevert',
      path: '/load-balancers/{id}/revert',
      summary: 'Propose to put drifted fields back',
      body: Notes.extend({ driftIds: z.array(Id).optional().describe('Left out, all open drift.') }),
    },
    async ({ user, params, body: { driftIds, ...notes } }) =>
      changeReply(user, await proposeRevert(user, params.id, driftIds, notes)),
  ),
  route(
    {
      ...PROPOSES,
      name: 'proposeDraft',
      path: '/drafts/{id}/propose',
      summary: 'Propose a draft',
      body: Notes.extend({ version: z.int().optional().describe('The version of the draft that was read.') }),
    },
    async ({ user, params, body }) => changeReply(user, await proposeDraft(user, params.id, body)),
  ),
];
