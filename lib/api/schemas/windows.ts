import { z } from 'zod';
import { oneOf, Permission, Time } from './common';

export const Closure = z.object({
  kind: oneOf('freeze', 'weekly'),
  message: z.string(),
  until: Time.optional().describe('When an apply can next start. Absent where no such time is known.'),
});

export const SET_TIME = {
  applyAt: Time.optional().describe('Its scheduled time, while that is in the future.'),
  missedBecause: z.string().optional().describe('Why it was not applied at its scheduled time.'),
};

export const TIMING = {
  schedule: z
    .object({
      at: Time,
      timeZone: z.string(),
      when: z.string().describe('Both, in words.'),
      setByName: z.string(),
      obstacle: z
        .string()
        .optional()
        .describe('A freeze or a window that was added later and will block it.'),
    })
    .optional()
    .describe('Present while its scheduled time is in the future, and after that time was missed.'),
  closure: Closure.optional().describe('The freeze or the window that keeps it from starting now.'),
  maySchedule: Permission,
  mayUnschedule: Permission,
};
