'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import { HOUR_MS } from '@/lib/model/time';
import { proposeRevert } from '@/lib/services/changes/propose';
import { acceptDrift, snoozeDrift, wakeDrift } from '@/lib/services/drift/decisions';
import { trustWriter } from '@/lib/services/drift/expected-writers';
import { ignoreField, removeIgnoreRule } from '@/lib/services/drift/ignore-rules';
import { scanNow } from '@/lib/services/drift/scan';
import { Refusal } from '@/lib/services/refusal';
import { simulateHandEdit } from '@/lib/services/sandbox/hand-edit';
import { urls } from '@/lib/urls';
import { action, Id } from '../signed-in-action';

const HoursFromNow = z
  .string()
  .regex(/^\d{1,5}$/, 'Choose how long to snooze it.')
  .transform((hours) => new Date(Date.now() + Number(hours) * HOUR_MS).toISOString());
const Ids = Id.array().min(1);
const Note = z.object({ note: z.string() });
const Snooze = Note.extend({ hours: HoursFromNow });
const Trust = z.object({ account: z.string(), where: z.enum(['project', 'all']).optional() });
const Rule = z.object({
  resource: z.string(),
  path: z.string(),
  reason: z.string(),
  hours: z.union([z.literal(''), HoursFromNow]),
});

export const scanAction = action([Id.optional()], scanNow);

export const revertAction = action([Id, Id.array()], async (user, loadBalancerId, driftIds) =>
  redirect(urls.change((await proposeRevert(user, loadBalancerId, driftIds)).id)),
);

export const acceptAction = action([Id, Id.array(), z.string(), Note], (user, id, driftIds, seenAt, note) =>
  acceptDrift(user, id, driftIds, { ...note, seenAt }),
);

export const snoozeAction = action(
  [Ids, z.string(), Snooze],
  async (user, ids, seenAt, { hours: until, note }) => {
    for (const id of ids) await snoozeDrift(user, id, { until, note, seenAt });
  },
);

export const trustWriterAction = action([Id, Trust], async (user, id, { account, where }) => {
  const { isClosed } = await trustWriter(user, id, { account, everywhere: where === 'all' });
  if (!isClosed)
    throw new Refusal(
      'conflict',
      `${account} is an expected writer now. This drift stays open, because somebody else may have written it too. Check the value, then accept it.`,
    );
});

export const wakeAction = action([Ids], async (user, ids) => {
  for (const id of ids) await wakeDrift(user, id);
});

export const ignoreAction = action([Id, Rule], (user, loadBalancerId, { hours, ...rule }) =>
  ignoreField(user, loadBalancerId, { ...rule, expiresAt: hours || undefined }),
);

export const removeIgnoreRuleAction = action([Id], removeIgnoreRule);

export const handEditAction = action([Id], simulateHandEdit);
