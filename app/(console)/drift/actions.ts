'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import { proposeRevert } from '@/lib/services/changes/propose';
import { acceptDrift, snoozeDrift, wakeDrift } from '@/lib/services/drift/decisions';
import { ignoreField, removeIgnoreRule } from '@/lib/services/drift/ignore-rules';
import { scanNow } from '@/lib/services/drift/scan';
import { simulateHandEdit } from '@/lib/services/sandbox/hand-edit';
import { urls } from '@/lib/urls';
import { asSignedIn, Id } from '../signed-in-action';

const HOUR_MS = 3_600_000;

const HoursFromNow = z
  .string()
  .regex(/^\d{1,5}$/, 'Choose for how long.')
  .transform((hours) => new Date(Date.now() + Number(hours) * HOUR_MS).toISOString());
const Note = z.object({ note: z.string() });
const Snooze = Note.extend({ hours: HoursFromNow });
const Rule = z.object({
  resource: z.string(),
  path: z.string(),
  reason: z.string(),
  hours: z.union([z.literal(''), HoursFromNow]),
});

export async function scanAction(projectId: string | undefined): Promise<ActionResult> {
  return asSignedIn((user) => scanNow(user, Id.optional().parse(projectId)));
}

export async function revertAction(loadBalancerId: string, driftIds: string[]): Promise<ActionResult> {
  return asSignedIn(async (user) => {
    const change = await proposeRevert(user, Id.parse(loadBalancerId), Id.array().parse(driftIds));
    redirect(urls.change(change.id));
  });
}

export async function acceptAction(
  loadBalancerId: string,
  driftIds: string[],
  seenAt: string,
  values: FormValues,
): Promise<ActionResult> {
  return asSignedIn((user) =>
    acceptDrift(user, Id.parse(loadBalancerId), Id.array().parse(driftIds), {
      ...Note.parse(values),
      seenAt,
    }),
  );
}

export async function snoozeAction(driftId: string, values: FormValues): Promise<ActionResult> {
  return asSignedIn((user) => {
    const { hours: until, note } = Snooze.parse(values);
    return snoozeDrift(user, Id.parse(driftId), { until, note });
  });
}

export async function wakeAction(driftId: string): Promise<ActionResult> {
  return asSignedIn((user) => wakeDrift(user, Id.parse(driftId)));
}

export async function ignoreAction(
  loadBalancerId: string,
  values: FormValues,
): Promise<ActionResult<{ id: string }>> {
  return asSignedIn((user) => {
    const { hours, ...rule } = Rule.parse(values);
    return ignoreField(user, Id.parse(loadBalancerId), { ...rule, expiresAt: hours || undefined });
  });
}

export async function removeIgnoreRuleAction(ruleId: string): Promise<ActionResult> {
  return asSignedIn((user) => removeIgnoreRule(user, Id.parse(ruleId)));
}

export async function handEditAction(loadBalancerId: string): Promise<ActionResult<{ message: string }>> {
  return asSignedIn((user) => simulateHandEdit(user, Id.parse(loadBalancerId)));
}
