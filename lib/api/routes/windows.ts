import { z } from 'zod';
import { WEEKDAYS } from '@/lib/records/windows';
import { scheduleBatch, unscheduleBatch } from '@/lib/services/windows/batch-schedule';
import {
  addFreeze,
  addWindow,
  editFreeze,
  editWindow,
  freezeEditSchema,
  listWindows,
  newFreezeSchema,
  newWindowSchema,
  removeWindow,
  windowEditSchema,
} from '@/lib/services/windows/manage';
import { scheduleChange, unscheduleChange } from '@/lib/services/windows/schedule';
import { setTimeSchema } from '@/lib/services/windows/set-time';
import { del, get, patch, post } from '../route';
import { Created, Id, oneOf, ProjectRef, Time } from '../schemas/common';
import { Closure } from '../schemas/windows';
import { postBatch } from './batches';
import { Consent, postChange } from './changes';

const Common = z.object({
  id: z.string(),
  project: ProjectRef.optional().describe('Absent where it covers all projects.'),
  timeZone: z.string(),
  when: z.string().describe('When it applies, in words.'),
  createdByName: z.string(),
  version: z.string().describe('Send it with an edit, so that the edit cannot undo somebody else’s.'),
});

const Windows = z
  .object({
    freezes: z.array(
      Common.extend({
        reason: z.string(),
        startsAt: Time,
        endsAt: Time.optional().describe('Absent where it lasts until it is lifted.'),
        isInForce: z.boolean(),
      }),
    ),
    windows: z.array(
      Common.extend({
        name: z.string(),
        days: z.array(oneOf(...WEEKDAYS)),
        opens: z.string(),
        closes: z.string(),
      }),
    ),
    closed: z
      .array(Closure.extend({ projects: z.array(ProjectRef) }))
      .describe('Where no apply can start now.'),
  })
  .meta({ id: 'Windows' });

const FOR_ALL = {
  description: 'It also covers projects that are added later. It never covers the sandbox.',
  needs: 'console administrator',
  reply: Created,
  status: 201,
} as const;

const FOR_ONE = { needs: 'administrator', reply: Created, status: 201 } as const;

export const WINDOW_ROUTES = {
  listWindows: get('/windows', {
    summary: 'List freezes and weekly windows, and the projects where no apply can start now',
    needs: 'viewer',
    query: z.object({ projectId: Id.optional() }),
    reply: Windows,
    run: ({ user, query }) => listWindows(user, query.projectId),
  }),
  addFreeze: post('/projects/{id}/freezes', {
    ...FOR_ONE,
    summary: 'Freeze a project',
    body: newFreezeSchema,
    run: ({ user, params, body }) => addFreeze(user, params.id, body),
  }),
  addFreezeForAll: post('/freezes', {
    ...FOR_ALL,
    summary: 'Freeze all projects',
    body: newFreezeSchema,
    run: ({ user, body }) => addFreeze(user, null, body),
  }),
  editFreeze: patch('/freezes/{id}', {
    summary: 'Change a freeze’s reason or times',
    description: 'What is left out stays as it is.',
    needs: 'administrator',
    body: freezeEditSchema,
    run: ({ user, params, body }) => editFreeze(user, params.id, body),
  }),
  addWindow: post('/projects/{id}/windows', {
    ...FOR_ONE,
    summary: 'Add a weekly window, outside which no apply starts',
    body: newWindowSchema,
    run: ({ user, params, body }) => addWindow(user, params.id, body),
  }),
  addWindowForAll: post('/windows', {
    ...FOR_ALL,
    summary: 'Add a weekly window for all projects',
    body: newWindowSchema,
    run: ({ user, body }) => addWindow(user, null, body),
  }),
  editWindow: patch('/windows/{id}', {
    summary: 'Change a weekly window’s name, days or hours',
    description: 'What is left out stays as it is.',
    needs: 'administrator',
    body: windowEditSchema,
    run: ({ user, params, body }) => editWindow(user, params.id, body),
  }),
  removeWindow: del('/windows/{id}', {
    summary: 'Lift a freeze, or remove a weekly window',
    needs: 'administrator',
    run: ({ user, params }) => removeWindow(user, params.id),
  }),
  scheduleChange: postChange('/changes/{id}/schedule', {
    summary: 'Schedule an approved change',
    description:
      'It replaces any earlier schedule. At the scheduled time, every check of an apply is made again.',
    needs: 'editor',
    body: Consent.extend(setTimeSchema.shape),
    run: ({ user, params, body }) => scheduleChange(user, params.id, body),
  }),
  unscheduleChange: postChange('/changes/{id}/unschedule', {
    summary: 'Cancel a change’s scheduled time',
    description: 'The answer is 409 if it has started.',
    needs: 'editor',
    run: ({ user, params }) => unscheduleChange(user, params.id),
  }),
  scheduleBatch: postBatch('/batches/{id}/schedule', {
    summary: 'Schedule an approved batch',
    needs: 'editor',
    body: Consent.pick({ acknowledge: true }).extend(setTimeSchema.shape),
    run: ({ user, params, body }) => scheduleBatch(user, params.id, body),
  }),
  unscheduleBatch: postBatch('/batches/{id}/unschedule', {
    summary: 'Cancel a batch’s scheduled time',
    description: 'The answer is 409 if it has started.',
    needs: 'editor',
    run: ({ user, params }) => unscheduleBatch(user, params.id),
  }),
};
