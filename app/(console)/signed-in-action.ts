import { refresh } from 'next/cache';
import { z } from 'zod';
import { respond } from '@/app/action-result';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import { requireUser } from '@/lib/auth/session';
import { wordsOf } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';

export const Id = z.string().regex(/^[\w-]{1,64}$/, 'That ID is not valid. Reload the page and try again.');

/** The ids of the risks that a dialog showed, as `AcknowledgeField` sends them. */
export const Acknowledged = z.string().default('').transform(wordsOf);

/** Runs an action as the signed-in user, then renders the page again, since even a refusal can be news. */
export function asSignedIn<Value>(work: (user: User) => Promise<Value>): Promise<ActionResult<Value>> {
  return respond(async () => {
    const user = await requireUser();
    try {
      return await work(user);
    } finally {
      refresh();
    }
  });
}

/** What a page may send for a schema. A form sends its fields as they were typed. */
type Given<Schema> = Schema extends z.ZodObject ? z.input<Schema> | FormValues : z.input<Schema>;

/** A server action. Anyone can send anything, so each argument has a schema, and `work` gets what they give. */
export const action =
  <Schemas extends z.ZodType[], Value>(
    schemas: [...Schemas],
    work: (user: User, ...read: { [At in keyof Schemas]: z.output<Schemas[At]> }) => Promise<Value>,
  ) =>
  async (...given: { [At in keyof Schemas]: Given<Schemas[At]> }): Promise<ActionResult<Value>> =>
    asSignedIn((user) => work(user, ...(schemas.map((schema, at) => schema.parse(given[at])) as never)));
