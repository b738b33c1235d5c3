import { z } from 'zod';
import { applyChange, applyInEmergency, resumeChange } from '@/lib/services/changes/start';
import { route } from '../route';
import { Change } from '../schemas/changes';
import { changeReply } from './change-reply';

const Consent = z.strictObject({
  confirmation: z
    .string()
    .optional()
    .describe('The load balancer’s name. A plan that stops traffic needs it.'),
  version: z
    .int()
    .optional()
    .describe('The version that was read. If it has been revised since, the answer is 409.'),
});

const STARTS_A_RUN = {
  method: 'post',
  description: 'It runs as a job: read the change until its status is neither queued nor applying.',
  reply: Change,
  status: 202,
} as const;

export const APPLY_ROUTES = [
  route(
    {
      ...STARTS_A_RUN,
      name: 'applyChange',
      path: '/changes/{id}/apply',
      summary: 'Apply an approved change',
      needs: 'editor',
      body: Consent,
    },
    async ({ user, params, body }) => {
      await applyChange(user, params.id, body);
      return changeReply(user, params);
    },
  ),
  route(
    {
      ...STARTS_A_RUN,
      name: 'applyInEmergency',
      path: '/changes/{id}/emergency-apply',
      summary: 'Apply a change without its approvals',
      needs: 'administrator',
      body: Consent.extend({ reason: z.string() }),
    },
    async ({ user, params, body: { reason, ...consent } }) => {
      await applyInEmergency(user, params.id, reason, consent);
      return changeReply(user, params);
    },
  ),
  route(
    {
      ...STARTS_A_RUN,
      name: 'resumeChange',
      path: '/changes/{id}/resume',
      summary: 'Carry on from the step that failed',
      needs: 'editor',
    },
    async ({ user, params }) => {
      await resumeChange(user, params.id);
      return changeReply(user, params);
    },
  ),
];
