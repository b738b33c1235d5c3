import { z } from 'zod';
import { PROJECT_ROLES, TOKEN_ACCOUNT_DOMAIN } from '@/lib/records/accounts';
import { text } from '../input';

export const nameSchema = text('The name', 100).min(1, 'Give a name.');

export const emailSchema = text('The email address', 254)
  .toLowerCase()
  .pipe(z.email('Give an email address, such as ana@example.com.'))
  .refine((email) => !email.endsWith('@sandbox.invalid'), 'That address belongs to the sandbox.')
  .refine((email) => !email.endsWith(TOKEN_ACCOUNT_DOMAIN), 'That address belongs to a console token.');

export const passwordSchema = z
  .string('Give a password.')
  .min(12, 'The password needs at least 12 characters.')
  .max(128, 'The password can have at most 128 characters.');

export const projectRoleSchema = z.enum(
  PROJECT_ROLES,
  'The role must be viewer, editor, approver or administrator.',
);

export const accountSchema = z.object({ name: nameSchema, email: emailSchema, password: passwordSchema });

/** A person's roles for the whole console. */
export const standingSchema = z.object({
  role: z.enum(['administrator', 'member'], 'The role must be administrator or member.'),
  everyProject: projectRoleSchema.nullable().default(null),
  /** Left out, it stays as it is. */
  onCallEverywhere: z.boolean('The on-call right must be true or false.').optional(),
});
