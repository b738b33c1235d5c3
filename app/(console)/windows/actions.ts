'use server';

import { z } from 'zod';
import { WEEKDAYS } from '@/lib/records/windows';
import { scheduleBatch, unscheduleBatch } from '@/lib/services/windows/batch-schedule';
import { addFreeze, addWindow, editFreeze, removeWindow } from '@/lib/services/windows/manage';
import { scheduleChange, unscheduleChange } from '@/lib/services/windows/schedule';
import { Acknowledged, action, Id } from '../signed-in-action';

const Scoped = z.looseObject({ projectId: Id.transform((id) => (id === 'all' ? null : id)) });

const SetTime = z.object({
  at: z.string(),
  timeZone: z.string(),
  confirmation: z.string().optional(),
  acknowledge: Acknowledged,
});

export const addFreezeAction = action([Scoped], (user, { projectId, ...freeze }) =>
  addFreeze(user, projectId, freeze),
);

export const editFreezeAction = action([Id, z.looseObject({})], editFreeze);

export const addWindowAction = action(
  [Scoped],
  (user, { projectId, name, opens, closes, timeZone, ...ticked }) =>
    addWindow(user, projectId, {
      name,
      opens,
      closes,
      timeZone,
      days: WEEKDAYS.filter((day) => ticked[day]),
    }),
);

export const removeWindowAction = action([Id], removeWindow);

export const scheduleAction = action([Id, z.int(), SetTime], (user, id, version, typed) =>
  scheduleChange(user, id, { ...typed, version }),
);

export const unscheduleAction = action([Id], unscheduleChange);

export const scheduleBatchAction = action([Id, SetTime.omit({ confirmation: true })], scheduleBatch);

export const unscheduleBatchAction = action([Id], unscheduleBatch);
