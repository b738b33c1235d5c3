'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import { respond } from '@/app/action-result';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import { requestAddress, requireUser, startSession } from '@/lib/auth/session';
import { changePassword, rename, signOutEverywhere } from '@/lib/services/accounts/own-account';
import { urls } from '@/lib/urls';
import { asSignedIn } from '../signed-in-action';

const Name = z.object({ name: z.string() });
const Passwords = z.object({ current: z.string(), password: z.string() });

export async function renameAction(values: FormValues): Promise<ActionResult> {
  return asSignedIn((user) => rename(user, Name.parse(values).name));
}

export async function changePasswordAction(values: FormValues): Promise<ActionResult> {
  return asSignedIn(async (user) => {
    await changePassword(user, Passwords.parse(values), await requestAddress());
    await startSession(user, 'with the new password');
  });
}

export async function signOutEverywhereAction(): Promise<ActionResult> {
  return respond(async () => {
    await signOutEverywhere(await requireUser());
    redirect(urls.welcome());
  });
}
