import { z } from 'zod';
import {
  abortRollout,
  nextStage,
  pauseRollout,
  resumeRollout,
  startRollout,
  withdrawRollout,
} from '@/lib/services/rollouts/decide';
import { proposeMigrationRollout } from '@/lib/services/rollouts/propose-migration';
import { getRolloutChoices, proposeRollout } from '@/lib/services/rollouts/propose-route';
import { getRollout, listRollouts } from '@/lib/services/rollouts/queries';
import { runtime } from '@/lib/services/runtime';
import { urls } from '@/lib/urls';
import { pageOf, PageQuery, upToLimit } from '../paging';
import { get, post, type Description, type Route } from '../route';
import { Flag, Id } from '../schemas/common';
import { Rollout, RolloutChoices, RolloutSummary } from '../schemas/rollouts';

const withUrl = <View extends { id: string }>(rollout: View): View & { url: string } => ({
  ...rollout,
  url: runtime().settings.url + urls.rollout(rollout.id),
});

/** Whatever makes or moves a rollout answers with it as it then stands. */
const postRollout = <Path extends string, Body extends z.ZodType>(
  path: Path,
  description: Omit<Description<Path, z.ZodObject, Body, z.ZodType<unknown, { id: string } | void>>, 'needs'>,
): Route =>
  post(path, {
    ...description,
    needs: 'editor',
    reply: Rollout,
    async run(call) {
      const { id } = (await description.run(call)) ?? (call.params as { id: string });
      return withUrl(await getRollout(call.user, id));
    },
  });

const Notes = z.strictObject({
  title: z.string().optional(),
  description: z.string().optional(),
  ticket: z.string().optional(),
});
const Reason = z.strictObject({ reason: z.string().optional() });
const minutes = z
  .number()
  .optional()
  .describe('How many minutes to check a stage. If it is left out, the stage waits for a person.');

export const ROLLOUT_ROUTES = {
  getRolloutChoices: get('/load-balancers/{id}/rollout-choices', {
    summary: 'List the routes of a load balancer, and the services that each could move to',
    needs: 'viewer',
    reply: RolloutChoices,
    run: ({ user, params }) => getRolloutChoices(user, params.id),
  }),
  proposeRollout: postRollout('/load-balancers/{id}/rollouts', {
    summary: 'Propose to move a route to a new service in stages',
    description: 'Approve it with `POST /batches/{id}/approve`, under the same id.',
    body: Notes.extend({
      route: z.string().describe('As `rollout-choices` spells it.'),
      urlMap: z.string().optional().describe('Needed where two maps have such a route.'),
      service: z.string().describe('The new backend service’s link or name.'),
      stages: z
        .array(z.strictObject({ percent: z.number(), minutes }))
        .describe('In increasing order, ending at 100.'),
    }),
    status: 201,
    run: ({ user, params, body }) => proposeRollout(user, params.id, body),
  }),
  proposeMigrationRollout: postRollout('/load-balancers/{id}/migration/rollout', {
    summary: 'Propose all stages of the move from classic to global external',
    body: Notes.extend({
      percentages: z.array(z.number()).describe('The shares to test with, if any.'),
      minutes,
    }),
    status: 201,
    run: ({ user, params, body }) => proposeMigrationRollout(user, params.id, body),
  }),
  listRollouts: get('/rollouts', {
    summary: 'List rollouts, newest first',
    needs: 'viewer',
    query: PageQuery.extend({
      projectId: Id.optional(),
      loadBalancerId: Id.optional(),
      open: Flag.optional(),
    }),
    reply: pageOf(RolloutSummary),
    run: async ({ user, query: { cursor, limit, ...filter } }) =>
      upToLimit(
        (await listRollouts(user, { ...filter, before: cursor, limit: limit + 1 })).map(withUrl),
        limit,
      ),
  }),
  getRollout: get('/rollouts/{id}', {
    summary: 'Read a rollout',
    needs: 'viewer',
    reply: Rollout,
    run: async ({ user, params }) => withUrl(await getRollout(user, params.id)),
  }),
  startRollout: postRollout('/rollouts/{id}/start', {
    summary: 'Start an approved rollout',
    body: z.strictObject({
      acknowledge: z
        .array(z.string())
        .optional()
        .describe('The ids in `review.toAcknowledge`, if nobody approved it.'),
    }),
    status: 202,
    run: ({ user, params, body }) => startRollout(user, params.id, body.acknowledge),
  }),
  nextRolloutStage: postRollout('/rollouts/{id}/next', {
    summary: 'Continue to the next stage, or finish after the last',
    description:
      'It checks the live stage first. It refuses if the verdict is `worse`, and needs a reason unless it is `fine`.',
    body: Reason.extend({
      stage: z.int().describe('The `stage` that you read, so that a repeat does no harm.'),
    }),
    status: 202,
    run: ({ user, params, body }) => nextStage(user, params.id, body),
  }),
  pauseRollout: postRollout('/rollouts/{id}/pause', {
    summary: 'Pause a rollout',
    description: 'No further stage starts. The live stage is still checked.',
    body: Reason,
    run: ({ user, params, body }) => pauseRollout(user, params.id, body.reason),
  }),
  resumeRollout: postRollout('/rollouts/{id}/resume', {
    summary: 'Resume a paused rollout',
    run: ({ user, params }) => resumeRollout(user, params.id),
  }),
  abortRollout: postRollout('/rollouts/{id}/abort', {
    summary: 'Abort a rollout, and roll it back',
    description: 'The rollback is complete when its status is `aborted`.',
    body: Reason,
    status: 202,
    run: ({ user, params, body }) => abortRollout(user, params.id, body.reason),
  }),
  withdrawRollout: postRollout('/rollouts/{id}/withdraw', {
    summary: 'Withdraw a rollout, and leave requests where they are',
    description: 'Only its author or an administrator can.',
    run: ({ user, params }) => withdrawRollout(user, params.id),
  }),
};
