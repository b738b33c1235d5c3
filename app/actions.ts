'use server';

import { refresh } from 'next/cache';
import { redirect } from 'next/navigation';
import { z } from 'zod';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import type { SandboxPart } from '@/lib/auth/sandbox-accounts';
import { enterSandbox, signIn, signOut } from '@/lib/auth/session';
import { createFirstAdministrator } from '@/lib/services/accounts';
import { landingFor, urls } from '@/lib/urls';
import { respond } from './action-result';

const Next = z.string().optional();
const Part = z.enum(['author', 'reviewer']);
const Credentials = z.object({ email: z.string(), password: z.string() });
const FirstAdministrator = Credentials.extend({ token: z.string().trim(), name: z.string() });

export async function enterSandboxAction(part: SandboxPart, next: string | undefined): Promise<ActionResult> {
  return respond(async () => {
    await enterSandbox(Part.parse(part));
    redirect(landingFor(Next.parse(next)));
  });
}

export async function switchSandboxAccountAction(part: SandboxPart): Promise<ActionResult> {
  return respond(async () => {
    await enterSandbox(Part.parse(part));
    refresh();
  });
}

export async function signInAction(next: string | undefined, values: FormValues): Promise<ActionResult> {
  return respond(async () => {
    await signIn(Credentials.parse(values));
    redirect(landingFor(Next.parse(next)));
  });
}

export async function createFirstAdministratorAction(values: FormValues): Promise<ActionResult> {
  return respond(async () => {
    const account = FirstAdministrator.parse(values);
    await createFirstAdministrator(account);
    await signIn(account);
    redirect(urls.projects());
  });
}

export async function signOutAction(): Promise<ActionResult> {
  return respond(async () => {
    await signOut();
    redirect(urls.welcome());
  });
}
