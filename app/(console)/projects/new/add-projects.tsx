'use client';

import { useRouter } from 'next/navigation';
import { Suspense, useState, type ReactNode, type SubmitEvent } from 'react';
import { sendKept, useKeptIn } from '@/components/form/kept-fields';
import { usePageForm } from '@/components/form/page-form';
import { ApprovalsField } from '@/components/project/approvals-field';
import { CONNECTION_NAMES } from '@/components/project/project-name';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FailureNotice } from '@/components/ui/failure-notice';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { SelectField } from '@/components/ui/select-field';
import { NoteField, TextField } from '@/components/ui/text-field';
import { useAction } from '@/components/ui/use-action';
import { countOf } from '@/lib/model/words';
import type { ConnectionKind, Refused } from '@/lib/records/projects';
import type { AvailableProjects } from '@/lib/services/views/projects';
import { urls } from '@/lib/urls';
import { addProjectsAction } from '../actions';
import { ProjectPicker } from './project-picker';

type Credentials = { connection: string; impersonate?: string };

interface AddProjectsProps {
  connections: ConnectionKind[];
  /** Those with which `available` was listed. */
  credentials: Credentials;
  available: Promise<AvailableProjects>;
}

const idsIn = (pasted: string): string[] =>
  pasted
    .toLowerCase()
    .split(/[\s,;"'[\]]+/)
    .map((id) => id.replace(/^projects\//, ''))
    .filter(Boolean);

export function AddProjects({ connections, credentials, available }: AddProjectsProps): ReactNode {
  const router = useRouter();
  const [connection, setConnection] = useState(credentials.connection);
  const [picked, setPicked] = useState<ReadonlySet<string>>(new Set());
  const form = usePageForm('projects');
  const [pasted, setPasted] = useKeptIn(form, 'ids', '');
  const [outcome, setOutcome] = useState<{ added: number; refused: Refused[] }>();
  const { pending, failure, run } = useAction();
  const names = [...new Set([...picked, ...idsIn(pasted)])];

  function listWith(other: Credentials): void {
    setPicked(new Set());
    router.replace(urls.newProject(other), { scroll: false });
  }

  function add(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const terms = Object.fromEntries(new FormData(event.currentTarget));
    setOutcome(undefined);
    run(
      () => sendKept(form, () => addProjectsAction(names, terms)),
      ({ added, refused }) => {
        setOutcome({ added: added.length, refused });
        setPicked(new Set());
        setPasted(refused.map(({ name }) => name).join('\n'));
      },
    );
  }

  return (
    <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,1fr)_24rem]">
      <Card title="Projects that the credentials can see" flush>
        <Suspense
          fallback={
            <p role="status" className="text-muted p-4">
              Listing projects…
            </p>
          }
        >
          <ProjectPicker available={available} picked={picked} onPick={setPicked} />
        </Suspense>
      </Card>
      <Card>
        <form method="post" onSubmit={add} className="grid grid-cols-1 gap-4">
          <NoteField
            label="Project IDs"
            hint="Paste project IDs (not names or numbers), or select projects in the list."
            mono
            placeholder="my-project"
            value={pasted}
            onChange={({ target }) => setPasted(target.value)}
          />
          <SelectField
            label="Connection"
            name="connection"
            value={connection}
            options={connections.map((one) => [one, CONNECTION_NAMES[one]])}
            onChange={({ target }) => {
              setConnection(target.value);
              listWith({ connection: target.value });
            }}
          />
          {connection === 'google' && (
            <TextField
              label="Service account to impersonate"
              hint="Optional. Leave it empty to use the console’s own credentials."
              name="impersonate"
              mono
              placeholder="plumbline@my-project.iam.gserviceaccount.com"
              defaultValue={credentials.impersonate}
              onBlur={({ target }) => {
                const impersonate = target.value.trim() || undefined;
                if (impersonate !== credentials.impersonate)
                  router.replace(urls.newProject({ connection, impersonate }), { scroll: false });
              }}
            />
          )}
          <ApprovalsField current={1} />
          <div className="grid gap-1">
            <label className="flex items-center gap-2 font-medium">
              <input type="checkbox" name="watch" defaultChecked className="accent-accent size-4" />
              Watch every load balancer
            </label>
            <p className="text-muted text-xs">Includes those created later. Watching is read-only.</p>
          </div>
          <FailureNotice failure={failure} />
          {outcome && <Refusals {...outcome} />}
          <Button
            type="submit"
            variant="primary"
            pending={pending}
            disabledReason={names.length === 0 ? 'Select a project, or paste its ID.' : undefined}
            className="justify-self-end"
          >
            Add {names.length > 0 ? countOf(names.length, 'project') : 'projects'}
          </Button>
        </form>
      </Card>
    </div>
  );
}

function Refusals({ added, refused }: { added: number; refused: Refused[] }): ReactNode {
  return (
    <Notice role="alert" tone="warning" title={`${countOf(refused.length, 'project')} could not be added`}>
      {added > 0 && (
        <p>
          Added {countOf(added, 'other project')}.{' '}
          <Link href={urls.projects({ show: 'progress' })} className="link">
            Show the progress
          </Link>
        </p>
      )}
      <ul tabIndex={0} aria-label="Not added" className="mt-1 grid max-h-64 gap-1.5 overflow-y-auto text-xs">
        {refused.map(({ name, message }) => (
          <li key={name}>
            <Mono className="font-medium">{name}</Mono>: {message}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
