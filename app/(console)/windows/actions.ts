'use server';

import { z } from 'zod';
import { WEEKDAYS } from '@/lib/records/windows';
import { scheduleBatch, unscheduleBatch } from '@/lib/services/windows/batch-schedule';
import { addFreeze, addWindow, editFreeze, editWindow, removeWindow } from '@/lib/services/windows/manage';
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

/** The form has a box for each day. */
const withDays = (form: Record<string, unknown>): object => ({
  ...Object.fromEntries(Object.entries(form).filter(([key]) => !WEEKDAYS.some((day) => day === key))),
  days: WEEKDAYS.filter((day) => form[day]),
});

export const addWindowAction = action([Scoped], (user, { projectId, ...form }) =>
  addWindow(user, projectId, withDays(form)),
);

export const editWindowAction = action([Id, z.looseObject({})], (user, id, form) =>
  editWindow(user, id, withDays(form)),
);

export const removeWindowAction = action([Id], removeWindow);

export const scheduleAction = action([Id, z.int(), SetTime], (user, id, version, typed) =>
  scheduleChange(user, id, { ...typed, version }),
);

export const unscheduleAction = action([Id], unscheduleChange);

export const scheduleBatchAction = action([Id, SetTime.omit({ confirmation: true })], scheduleBatch);

export const unscheduleBatchAction = action([Id], unscheduleBatch);
