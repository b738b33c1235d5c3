import { Check, LoaderCircle } from 'lucide-react';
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
import { ProposeDialog, type Propose } from './propose-dialog';
import type { OpenDraft } from './use-draft';
import type { Checked } from './use-problems';

export interface DraftActions {
  save: SaveDraft;
  propose: Propose;
  discard: () => Promise<ActionResult>;
}

interface EditorHeaderProps {
  opened: OpenDraft;
  checked: Checked;
  actions: DraftActions;
}

export function EditorHeader({ opened, checked, actions }: EditorHeaderProps): ReactNode {
  const { draft, document, site } = useEditor();
  const { status, saver, state } = opened;
  const yamlReason = state.yaml?.error && 'The YAML can’t be read. Mend it first.';
  const name = document.name ?? site.name;
  return (
    <>
      <PageHeader
        title={name}
        back={
          draft.loadBalancerId
            ? { label: 'Load balancer', href: urls.loadBalancer(draft.loadBalancerId) }
            : { label: 'Load balancers', href: urls.loadBalancers() }
        }
        status={<Badge>{draft.base ? 'Draft' : 'New draft'}</Badge>}
        description={
          <>
            {TYPES[site.type].name} · <ProjectName project={draft.project} />
          </>
        }
        actions={
          <>
            <span role="status" className="text-muted mr-1 flex items-center gap-1 text-xs [&_svg]:size-3.5">
              {status.state === 'saving' ? (
                <>
                  <LoaderCircle aria-hidden className="animate-spin" /> Saving…
                </>
              ) : status.state === 'saved' && !yamlReason && state.unparsed.length === 0 ? (
                <>
                  <Check aria-hidden /> Saved
                </>
              ) : (
                <span className="text-danger">Not saved</span>
              )}
            </span>
            <DiscardDraft action={() => saver.flush().then(() => actions.discard())} />
            <ChangeTypeDialog disabledReason={yamlReason} />
            <ProposeDialog
              saver={saver}
              checked={checked}
              propose={actions.propose}
              disabledReason={yamlReason}
            />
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
