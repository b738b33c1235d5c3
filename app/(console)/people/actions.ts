'use server';

import { z } from 'zod';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import { addAccount } from '@/lib/services/accounts';
import { asSignedIn } from '../signed-in-action';

const NewAccount = z.object({
  name: z.string(),
  email: z.string(),
  password: z.string(),
  role: z.enum(['member', 'administrator']),
});

export async function addAccountAction(values: FormValues): Promise<ActionResult<unknown>> {
  return asSignedIn((user) => addAccount(user, NewAccount.parse(values)));
}
