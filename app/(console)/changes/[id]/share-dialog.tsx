'use client';

import { Link2 } from 'lucide-react';
import { type ReactNode } from 'react';
import { SecretDialog } from '@/components/account/secret-dialog';
import { type FormValues } from '@/components/ui/action-form';
import { SelectField } from '@/components/ui/select-field';
import { TextField } from '@/components/ui/text-field';
import type { ActionResult } from '@/components/ui/use-action';
import { countOf } from '@/lib/model/words';
import { shareAction } from '../actions';

const LIFETIMES = [1, 7, 30, 90].map((days) => [days, countOf(days, 'day')] as const);

export function ShareDialog({ id, disabledReason }: { id: string; disabledReason?: string }): ReactNode {
  async function create(values: FormValues): Promise<ActionResult<string>> {
    const result = await shareAction(id, values);
    return result.ok ? { ...result, value: window.location.origin + result.value } : result;
  }
  return (
    <SecretDialog
      icon={<Link2 aria-hidden />}
      trigger="Create a share link"
      disabledReason={disabledReason}
      title="Share with someone who has no account"
      description="Anyone with the link can read this one change and its later versions. They see no comments and no secrets, and cannot change anything."
      action={create}
      submit="Create link"
      result={{
        label: 'Share link',
        hint: 'Copy it now. Plumbline keeps only a hash, and cannot show it again.',
      }}
    >
      <TextField
        label="Who is it for?"
        name="label"
        hint="Optional. It helps you revoke the right one."
        maxLength={100}
      />
      <SelectField label="Expires after" name="days" defaultValue={7} options={LIFETIMES} />
    </SecretDialog>
  );
}
