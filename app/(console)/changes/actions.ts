'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import { approveChange, rejectChange, reopenChange, withdrawChange } from '@/lib/services/changes/review';
import { applyChange, resumeChange } from '@/lib/services/changes/start';
import { urls } from '@/lib/urls';
import { asSignedIn, Id } from '../signed-in-action';

const Review = z.object({ comment: z.string().optional() });

export async function approveAction(id: string, values: FormValues): Promise<ActionResult> {
  return asSignedIn((user) => approveChange(user, Id.parse(id), Review.parse(values).comment));
}

export async function rejectAction(id: string, values: FormValues): Promise<ActionResult> {
  return asSignedIn((user) => rejectChange(user, Id.parse(id), Review.parse(values).comment));
}

export async function withdrawAction(id: string): Promise<ActionResult> {
  return asSignedIn((user) => withdrawChange(user, Id.parse(id)));
}

export async function reopenAction(id: string): Promise<ActionResult> {
  return asSignedIn(async (user) => redirect(urls.draft((await reopenChange(user, Id.parse(id))).id)));
}

export async function applyAction(id: string): Promise<ActionResult> {
  return asSignedIn((user) => applyChange(user, Id.parse(id)));
}

export async function resumeAction(id: string): Promise<ActionResult> {
  return asSignedIn((user) => resumeChange(user, Id.parse(id)));
}
