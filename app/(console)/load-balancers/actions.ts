'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import { proposeDeletion } from '@/lib/services/changes/propose';
import { draftFromLoadBalancer, openForEditing } from '@/lib/services/drafts';
import { forgetLoadBalancer, setMode } from '@/lib/services/load-balancers/custody';
import { proposeRestore } from '@/lib/services/load-balancers/moments';
import { urls } from '@/lib/urls';
import { asSignedIn, Id } from '../signed-in-action';

const RevisionNumber = z.int32().positive();
const Notes = z.object({ description: z.string() });

export async function editAction(id: string, revision: number | undefined): Promise<ActionResult> {
  return asSignedIn(async (user) => {
    const draft = await (revision === undefined
      ? openForEditing(user, Id.parse(id))
      : draftFromLoadBalancer(user, Id.parse(id), RevisionNumber.parse(revision)));
    redirect(urls.draft(draft.id));
  });
}

export async function proposeDeletionAction(id: string, values: FormValues): Promise<ActionResult> {
  return asSignedIn(async (user) => {
    const change = await proposeDeletion(user, Id.parse(id), Notes.parse(values));
    redirect(urls.change(change.id));
  });
}

export async function restoreAction(id: string, at: string, values: FormValues): Promise<ActionResult> {
  return asSignedIn(async (user) => {
    const change = await proposeRestore(user, Id.parse(id), at, Notes.parse(values));
    redirect(urls.change(change.id));
  });
}

export async function setModeAction(id: string, mode: string): Promise<ActionResult> {
  return asSignedIn((user) => setMode(user, Id.parse(id), z.enum(['managed', 'watched']).parse(mode)));
}

export async function forgetAction(id: string): Promise<ActionResult> {
  return asSignedIn((user) => forgetLoadBalancer(user, Id.parse(id)));
}
