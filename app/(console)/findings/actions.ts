'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import { proposeFixes } from '@/lib/services/findings/fix';
import { endWaiver, waiveFindings } from '@/lib/services/findings/waivers';
import { urls } from '@/lib/urls';
import { action, Id } from '../signed-in-action';

const Ids = z.array(Id);
const Fixes = z.object({
  description: z.string().optional(),
  percent: z.coerce.number('The sample rate must be a number.').default(100),
});
const Waiver = z.object({ reason: z.string(), until: z.iso.date('Choose the last day of the waiver.') });

export const proposeFixesAction = action([Ids, Fixes], async (user, ids, { description, percent }) => {
  const sampleRate = Number((percent / 100).toPrecision(6));
  redirect(urls.batch((await proposeFixes(user, ids, { description, sampleRate })).id));
});

export const waiveAction = action([Ids, Waiver], (user, ids, { reason, until }) =>
  waiveFindings(user, ids, { reason, expiresAt: `${until}T23:59:59Z` }),
);

export const endWaiverAction = action([Id], endWaiver);
