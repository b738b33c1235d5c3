'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import { wordsOf } from '@/lib/model/words';
import {
  abortRollout,
  nextStage,
  pauseRollout,
  resumeRollout,
  startRollout,
  withdrawRollout,
} from '@/lib/services/rollouts/decide';
import { proposeMigrationRollout } from '@/lib/services/rollouts/propose-migration';
import { proposeRollout } from '@/lib/services/rollouts/propose-route';
import { urls } from '@/lib/urls';
import { Acknowledged, action, Id } from '../../signed-in-action';

/** An empty box is no number, and the service says which one it wants. */
const Typed = z.string().transform((text) => (text.trim() ? Number(text) : NaN));
const Notes = z.object({ description: z.string().optional(), ticket: z.string().optional() });
const Reason = z.object({ reason: z.string().optional() });

const Route = z.object({
  urlMap: z.string().optional(),
  route: z.string(),
  service: z.string(),
  stages: z.array(z.object({ percent: Typed, minutes: Typed.optional() })),
});

export const proposeRolloutAction = action([Id, Route, Notes], async (user, id, wanted, notes) =>
  redirect(urls.rollout((await proposeRollout(user, id, { ...wanted, ...notes })).id)),
);

const Migration = Notes.extend({ percentages: z.string(), minutes: z.string() });

export const proposeMigrationRolloutAction = action([Id, Migration], async (user, id, typed) => {
  const percentages = wordsOf(typed.percentages).map((share) => Number(share.replace(/%$/, '')));
  const minutes = typed.minutes.trim() ? Number(typed.minutes) : undefined;
  redirect(urls.rollout((await proposeMigrationRollout(user, id, { ...typed, percentages, minutes })).id));
});

const Consent = z.object({ acknowledge: Acknowledged });

export const startRolloutAction = action([Id, Consent], (user, id, { acknowledge }) =>
  startRollout(user, id, acknowledge),
);

export const nextStageAction = action([Id, z.int(), Reason], (user, id, stage, { reason }) =>
  nextStage(user, id, { stage, reason }),
);

export const pauseRolloutAction = action([Id], (user, id) => pauseRollout(user, id));

export const resumeRolloutAction = action([Id], resumeRollout);

export const abortRolloutAction = action([Id, Reason], (user, id, { reason }) =>
  abortRollout(user, id, reason),
);

export const withdrawRolloutAction = action([Id], withdrawRollout);
