'use server';

import { z } from 'zod';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import { projectRoleSchema, standingSchema } from '@/lib/services/accounts/fields';
import { invite, inviteAgain } from '@/lib/services/accounts/invitations';
import { setDisabled, setProjectRole, setStanding } from '@/lib/services/accounts/people';
import { asSignedIn, Id } from '../signed-in-action';

const RoleOrNone = z.preprocess((value) => value || null, projectRoleSchema.nullable());
const Standing = standingSchema.extend({ everyProject: RoleOrNone });
const Invitation = Standing.extend({ name: z.string(), email: z.string() });

export async function inviteAction(values: FormValues): Promise<ActionResult<string>> {
  return asSignedIn(async (user) => (await invite(user, Invitation.parse(values))).url);
}

export async function inviteAgainAction(id: string): Promise<ActionResult<string>> {
  return asSignedIn(async (user) => (await inviteAgain(user, Id.parse(id))).url);
}

export async function setStandingAction(id: string, values: FormValues): Promise<ActionResult> {
  return asSignedIn((user) => setStanding(user, Id.parse(id), Standing.parse(values)));
}

export async function setDisabledAction(id: string, disabled: boolean): Promise<ActionResult> {
  return asSignedIn((user) => setDisabled(user, Id.parse(id), z.boolean().parse(disabled)));
}

export async function setProjectRoleAction(
  projectId: string,
  id: string,
  values: FormValues,
): Promise<ActionResult> {
  return asSignedIn((user) =>
    setProjectRole(user, Id.parse(projectId), Id.parse(id), RoleOrNone.parse(values.role)),
  );
}
