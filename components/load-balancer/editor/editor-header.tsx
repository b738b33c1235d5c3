import type { ReactNode } from 'react';
import { ProjectName } from '@/components/project/project-name';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { buttonClass } from '@/components/ui/button-style';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import type { ActionResult } from '@/components/ui/use-action';
import { describePolicy } from '@/lib/armor/words';
import { TYPES } from '@/lib/model/load-balancer-types';
import { SUBJECTS } from '@/lib/model/subjects';
import { capitalised } from '@/lib/model/words';
import { urls } from '@/lib/urls';
import { ChangeTypeDialog } from './change-type-dialog';
import { DiscardDraft } from './discard-draft';
import type { SaveDraft } from './draft-session';
import { useEditor } from './editor-context';
import type { Propose } from './propose-dialog';
import { waitingYamlReason, type OpenDraft } from './use-draft';

export interface DraftActions {
  save: SaveDraft;
  propose: Propose;
  discard: () => Promise<ActionResult>;
}

interface EditorHeaderProps {
  opened: OpenDraft;
  discard: DraftActions['discard'];
}

export function EditorHeader({ opened, discard }: EditorHeaderProps): ReactNode {
  const { draft, document, site } = useEditor();
  const { session, shown } = opened;
  const name = document.name ?? site.name;
  const [root] = draft.kind === 'security-policy' ? document.resources : [];
  return (
    <>
      <PageHeader
        title={<span className="font-mono">{name}</span>}
        back={
          draft.loadBalancerId
            ? {
                label: capitalised(SUBJECTS[draft.kind].noun),
                href: urls.subject(draft.kind, draft.loadBalancerId),
              }
            : root
              ? { label: 'Cloud Armor', href: urls.policies() }
              : { label: 'Load balancers', href: urls.loadBalancers() }
        }
        status={<Badge>{draft.base ? `Draft to replace revision ${draft.baseRevision}` : 'New draft'}</Badge>}
        description={
          <>
            {root ? describePolicy(root) : [TYPES[site.type].name, site.region].filter(Boolean).join(' · ')} ·{' '}
            <ProjectName project={draft.project} />
          </>
        }
        actions={
          <>
            <DiscardDraft action={() => session.flush().then(() => discard())} />
            {draft.kind === 'load-balancer' && <ChangeTypeDialog disabledReason={waitingYamlReason(shown)} />}
          </>
        }
      />
      <SaveTrouble opened={opened} />
    </>
  );
}

function SaveTrouble({ opened: { status, session, isKept } }: { opened: OpenDraft }): ReactNode {
  const { draft } = useEditor();
  function loadSaved(): void {
    session.abandon();
    window.location.reload();
  }
  if (status.state === 'conflict' || status.state === 'gone')
    return (
      <Notice
        role="alert"
        tone="danger"
        title={`This draft was ${status.state === 'gone' ? 'proposed or discarded' : 'changed'} somewhere else`}
        action={status.state === 'conflict' && <Button onClick={loadSaved}>Load the saved draft</Button>}
      >
        Edits made here are no longer saved. Copy what you need from the YAML first.
      </Notice>
    );
  if (status.state !== 'failed') return null;
  const isSignedOut = status.failure.cause === 'signed-out';
  const fate = isSignedOut ? 'are saved once you have signed in' : 'Plumbline keeps trying to save them';
  return (
    <Notice
      role="alert"
      tone="danger"
      title="Your latest edits are not saved"
      action={
        isSignedOut ? (
          <a
            href={urls.welcome(urls.draft(draft.id))}
            target={isKept ? undefined : '_blank'}
            className={buttonClass({})}
          >
            Sign in
          </a>
        ) : (
          <Button onClick={session.flush}>Try again</Button>
        )
      }
    >
      {status.failure.message} Your edits are kept{' '}
      {isKept ? 'in this browser' : 'only while this tab is open'}, and {fate}.
    </Notice>
  );
}
