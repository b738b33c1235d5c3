import { z } from 'zod';
import { STAGES } from '@/lib/plan/migration';
import { getMigration, proposeMigrationStage } from '@/lib/services/changes/migrate';
import {
  proposeDeletion,
  proposeDocument,
  proposeDraft,
  proposeRevert,
} from '@/lib/services/changes/propose';
import { replanChange, reserveAddress } from '@/lib/services/changes/replan';
import { previewRollback, proposeUndo, rollBackChange } from '@/lib/services/changes/reverse';
import { proposeRestore } from '@/lib/services/load-balancers/moments';
import { get } from '../route';
import { Notes, Plan } from '../schemas/changes';
import { GivenDocument, GivenTime, Id, Link, Problem, Time } from '../schemas/common';
import { postChange } from './changes';

const PROPOSES = { needs: 'editor', status: 201 } as const;

export const PROPOSAL_ROUTES = {
  proposeLoadBalancer: postChange('/projects/{id}/changes', {
    ...PROPOSES,
    summary: 'Propose a new load balancer',
    body: Notes.extend({ document: GivenDocument }),
    bodyLimit: 'document',
    run: ({ user, params, body: { document, ...notes } }) =>
      proposeDocument(user, { projectId: params.id }, document, notes),
  }),
  proposeEdit: postChange('/load-balancers/{id}/changes', {
    ...PROPOSES,
    summary: 'Propose a load balancer’s next state',
    description: 'What the document leaves out is deleted.',
    body: Notes.extend({
      document: GivenDocument,
      baseRevision: z
        .int32()
        .min(1)
        .optional()
        .describe('The revision that was edited. What others have changed since then stays.'),
      revertDrift: z.boolean().optional().describe('Also revert what has drifted.'),
    }),
    bodyLimit: 'document',
    run: ({ user, params, body: { document, baseRevision, revertDrift, ...notes } }) =>
      proposeDocument(user, { loadBalancerId: params.id, baseRevision, revertDrift }, document, notes),
  }),
  proposeDeletion: postChange('/load-balancers/{id}/deletion', {
    ...PROPOSES,
    summary: 'Propose to delete a load balancer',
    body: Notes,
    run: ({ user, params, body }) => proposeDeletion(user, params.id, body),
  }),
  proposeRevert: postChange('/load-balancers/{id}/revert', {
    ...PROPOSES,
    summary: 'Propose to revert drift',
    body: Notes.extend({ driftIds: z.array(Id).optional().describe('The default is all open drift.') }),
    run: ({ user, params, body: { driftIds, ...notes } }) => proposeRevert(user, params.id, driftIds, notes),
  }),
  proposeDraft: postChange('/drafts/{id}/propose', {
    ...PROPOSES,
    summary: 'Propose a draft',
    body: Notes.extend({ version: z.int().optional().describe('The version of the draft that was read.') }),
    run: ({ user, params, body }) => proposeDraft(user, params.id, body),
  }),
};

const Stage = z.enum(STAGES);

const Migration = z.object({
  stages: z.array(Stage),
  current: Stage.describe('The stage that is live, as the last scan saw it.'),
  percentage: z.number().optional(),
  forward: z.array(Stage),
  back: z.array(Stage),
  setByHand: z.array(Link).describe('The parts that are live at another stage than the desired state has.'),
  effects: z
    .partialRecord(Stage, z.array(z.string()))
    .describe('Which requests each possible next stage would move.'),
  obstacles: z.array(Problem),
  settlesAt: Time.optional().describe('The next stage waits until then, as Google asks.'),
  secondsLeft: z.int().optional().describe('Until `settlesAt`.'),
});

/** Changes that Plumbline works out from an earlier change or state. */
export const FOLLOW_UP_ROUTES = {
  replanChange: postChange('/changes/{id}/replan', {
    needs: 'editor',
    summary: 'Plan a stale change again, as its next version',
    description: 'The overrides of the last version do not carry over.',
    body: Notes.pick({ overrides: true }),
    run: ({ user, params, body }) => replanChange(user, params.id, body.overrides),
  }),
  reserveAddress: postChange('/changes/{id}/reserve-address', {
    needs: 'editor',
    summary: 'Keep the ephemeral address of a forwarding rule that the change replaces',
    body: z.strictObject({ rule: Link }),
    run: ({ user, params, body }) => reserveAddress(user, params.id, body.rule),
  }),
  previewRollback: get('/changes/{id}/rollback', {
    summary: 'See what rolling a failed change back would do',
    needs: 'editor',
    reply: Plan.pick({ steps: true, risks: true, unchecked: true, changes: true }).extend({
      checksum: z.string().describe('Send it to start exactly this rollback.'),
      failedChecks: z.array(z.string()).describe('Why Google may refuse it.'),
      unread: z.array(z.string()).optional(),
      confirmation: z.string().optional(),
    }),
    run: ({ user, params }) => previewRollback(user, params.id),
  }),
  rollBackChange: postChange('/changes/{id}/rollback', {
    needs: 'editor',
    summary: 'Roll a failed change back',
    description: 'The answer is the rollback, a separate change that starts at once.',
    body: z.strictObject({
      checksum: z.string().describe('From the preview. If the rollback would now differ, the answer is 409.'),
      confirmation: z.string().optional(),
    }),
    status: 202,
    run: ({ user, params, body }) => rollBackChange(user, params.id, body),
  }),
  proposeUndo: postChange('/changes/{id}/undo', {
    needs: 'editor',
    summary: 'Propose to undo an applied change',
    status: 201,
    run: ({ user, params }) => proposeUndo(user, params.id),
  }),
  proposeRestore: postChange('/load-balancers/{id}/restore', {
    needs: 'editor',
    summary: 'Propose to restore a point in time',
    body: Notes.extend({ at: GivenTime }),
    status: 201,
    run: ({ user, params, body: { at, ...notes } }) => proposeRestore(user, params.id, at, notes),
  }),
  getMigration: get('/load-balancers/{id}/migration', {
    summary: 'See how far a classic load balancer has moved to global external',
    needs: 'viewer',
    reply: Migration,
    run: ({ user, params }) => getMigration(user, params.id),
  }),
  proposeMigrationStage: postChange('/load-balancers/{id}/migration', {
    needs: 'editor',
    summary: 'Propose a stage of the migration to global external',
    body: z.strictObject({ stage: Stage, percentage: z.number().optional() }),
    status: 201,
    run: ({ user, params, body }) => proposeMigrationStage(user, params.id, body),
  }),
};
