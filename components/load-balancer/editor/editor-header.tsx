import type { ReactNode } from 'react';
import { ProjectName } from '@/components/project/project-name';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import type { ActionResult } from '@/components/ui/use-action';
import { TYPES } from '@/lib/model/load-balancer-types';
import { urls } from '@/lib/urls';
import { ChangeTypeDialog } from './change-type-dialog';
import { DiscardDraft } from './discard-draft';
import type { SaveDraft } from './draft-saver';
import { useEditor } from './editor-context';
import type { Propose } from './propose-dialog';
import { brokenYamlReason, type OpenDraft } from './use-draft';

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
  const { status, saver, state } = opened;
  const name = document.name ?? site.name;
  return (
    <>
      <PageHeader
        title={<span className="font-mono">{name}</span>}
        back={
          draft.loadBalancerId
            ? { label: 'Load balancer', href: urls.loadBalancer(draft.loadBalancerId) }
            : { label: 'Load balancers', href: urls.loadBalancers() }
        }
        status={<Badge>{draft.base ? `Draft from revision ${draft.baseRevision}` : 'New draft'}</Badge>}
        description={
          <>
            {[TYPES[site.type].name, site.region].filter(Boolean).join(' · ')} ·{' '}
            <ProjectName project={draft.project} />
          </>
        }
        actions={
          <>
            <DiscardDraft action={() => saver.flush().then(() => discard())} />
            <ChangeTypeDialog disabledReason={brokenYamlReason(state)} />
          </>
        }
      />
      {status.state === 'failed' && (
        <Notice
          role="alert"
          tone="danger"
          title="Your latest edits are not saved"
          action={<Button onClick={() => saver.flush()}>Try again</Button>}
        >
          {status.message}
        </Notice>
      )}
      {status.state === 'conflict' && (
        <Notice
          role="alert"
          tone="danger"
          title="This draft was changed somewhere else"
          action={<Button onClick={() => window.location.reload()}>Reload</Button>}
        >
          Edits made here are no longer saved. Copy what you need from the YAML, then reload.
        </Notice>
      )}
    </>
  );
}
