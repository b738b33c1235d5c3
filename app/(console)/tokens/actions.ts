'use server';

import { z } from 'zod';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import { projectRoleSchema } from '@/lib/services/accounts/fields';
import { createToken, revokeToken } from '@/lib/services/tokens';
import { asSignedIn, Id } from '../signed-in-action';

const NewToken = z.object({ name: z.string(), role: projectRoleSchema, days: z.coerce.number() });

/** Each ticked project is a field named `project:ID`. */
export async function createTokenAction(values: FormValues): Promise<ActionResult<string>> {
  return asSignedIn(async (user) => {
    const token = NewToken.parse(values);
    const projectIds = Object.keys(values).flatMap((name) => /^project:(.+)/.exec(name)?.[1] ?? []);
    return (await createToken(user, { ...token, projectIds })).secret;
  });
}

export async function revokeTokenAction(id: string): Promise<ActionResult> {
  return asSignedIn((user) => revokeToken(user, Id.parse(id)));
}
