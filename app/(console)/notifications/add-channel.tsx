'use client';

import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ActionForm, type FormValues } from '@/components/ui/action-form';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { Dialog } from '@/components/ui/dialog';
import { SelectField } from '@/components/ui/select-field';
import { TextField } from '@/components/ui/text-field';
import type { ActionResult } from '@/components/ui/use-action';
import type { ChannelKind } from '@/lib/records/notifications';
import { PAGERDUTY_URL } from '@/lib/services/views/notifications';
import type { ProjectRef } from '@/lib/services/views/projects';
import { addChannelAction } from './actions';
import { KINDS, TopicFields } from './channel-fields';

const ADDRESSES: Record<ChannelKind, { placeholder: string; hint: string }> = {
  slack: {
    placeholder: 'https://hooks.slack.com/services/…',
    hint: 'The URL of an incoming webhook, from your Slack app’s settings. It is stored encrypted, and only its host is shown again.',
  },
  webhook: {
    placeholder: 'https://hooks.example.com/plumbline',
    hint: 'Plumbline posts JSON to this URL, with a Standard Webhooks signature. The URL is stored encrypted, and only its host is shown again.',
  },
  pagerduty: {
    placeholder: PAGERDUTY_URL,
    hint: 'Optional. For an account in the EU, use https://events.eu.pagerduty.com/v2/enqueue.',
  },
};

/** `projects` are those that the person administers. `forAll` offers a channel that covers all projects. */
export function AddChannel({ projects, forAll }: { projects: ProjectRef[]; forAll: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  const [kind, setKind] = useState<ChannelKind>('slack');
  const [secret, setSecret] = useState<string>();

  async function add(values: FormValues): Promise<ActionResult<unknown>> {
    const result = await addChannelAction(values);
    if (result.ok) setSecret(result.value.signingSecret);
    return result;
  }

  return (
    <>
      <Button
        variant="primary"
        disabledReason={
          projects.length === 0 ? 'Only a project’s administrator can add a channel.' : undefined
        }
        onClick={() => setOpen(true)}
      >
        <Plus aria-hidden /> Add a channel
      </Button>
      <Dialog open={open} onOpenChange={setOpen} title="Add a channel">
        <ActionForm action={add} submit="Add" onDone={() => setOpen(false)}>
          <TextField label="Name" name="name" placeholder="On call" required autoComplete="off" />
          <div className="grid gap-4 sm:grid-cols-2">
            <SelectField
              label="Project"
              name="projectId"
              options={[
                ...(forAll ? [['all', 'All projects'] as const] : []),
                ...projects.map(({ id, name }) => [id, name] as const),
              ]}
            />
            <SelectField
              label="Kind"
              name="kind"
              value={kind}
              options={Object.entries(KINDS)}
              onChange={({ target }) => setKind(target.value as ChannelKind)}
            />
          </div>
          {kind === 'pagerduty' && (
            <TextField
              label="Integration key"
              name="routingKey"
              mono
              required
              autoComplete="off"
              hint="From an Events API v2 integration of the service. It is stored encrypted, and not shown again."
            />
          )}
          <TextField
            label="Address"
            name="url"
            mono
            required={kind !== 'pagerduty'}
            autoComplete="off"
            placeholder={ADDRESSES[kind].placeholder}
            hint={ADDRESSES[kind].hint}
          />
          <TopicFields key={String(kind === 'pagerduty')} kind={kind} />
        </ActionForm>
      </Dialog>
      <Dialog
        open={Boolean(secret)}
        onOpenChange={() => setSecret(undefined)}
        title="Copy the signing secret"
        description="The receiver checks each message with it. It is not shown again."
        footer={
          <>
            <CopyButton text={secret} label="Copy" />
            <Button variant="primary" onClick={() => setSecret(undefined)}>
              Done
            </Button>
          </>
        }
      >
        <code className="bg-sunken block rounded-md border p-3 font-mono text-[13px] break-all select-all">
          {secret}
        </code>
      </Dialog>
    </>
  );
}
