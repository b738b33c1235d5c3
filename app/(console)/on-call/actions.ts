'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import { startDrain } from '@/lib/services/on-call/drain';
import { reviewEmergency } from '@/lib/services/on-call/reviews';
import { startUndrain } from '@/lib/services/on-call/undrain';
import { urls } from '@/lib/urls';
import { action, Id } from '../signed-in-action';

const Aim = z.object({
  place: z.string(),
  projectId: Id.optional(),
  atOnce: z.boolean(),
  shown: z.array(z.string()).optional(),
});
const Reason = z.looseObject({ reason: z.string().default('') });
const Review = z.object({ verdict: z.string(), comment: z.string().default('') });

export const drainAction = action([Aim, Reason], async (user, aim, { reason, ...ticked }) => {
  const evenIfDown = Object.keys(ticked).flatMap((name) => /^evenIfDown:(.+)$/.exec(name)?.[1] ?? []);
  redirect(urls.drain((await startDrain(user, { ...aim, reason, evenIfDown })).id));
});

export const undrainAction = action([Id, z.boolean(), Reason], async (user, id, atOnce, { reason }) =>
  redirect(urls.drain((await startUndrain(user, id, { atOnce, reason })).id)),
);

export const reviewEmergencyAction = action([Id, Review], async (user, id, review) => {
  await reviewEmergency(user, id, review);
});
