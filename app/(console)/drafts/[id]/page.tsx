import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { orNotFound, type PageInput } from '@/app/page-input';
import { RequestPathDiagram } from '@/components/load-balancer/diagram';
import { DiscardDraft } from '@/components/load-balancer/editor/discard-draft';
import { DraftEditor } from '@/components/load-balancer/editor/draft-editor';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { requireUser } from '@/lib/auth/session';
import { getDraft } from '@/lib/services/drafts';
import { urls } from '@/lib/urls';
import { discardAction, proposeAction, saveAction } from './actions';

export const metadata: Metadata = { title: 'Draft' };

export default async function DraftPage({ params }: PageInput): Promise<ReactNode> {
  const draft = await orNotFound(getDraft(await requireUser(), (await params).id));
  const discard = discardAction.bind(null, draft.id);
  if (draft.mine) {
    const actions = {
      save: saveAction.bind(null, draft.id),
      propose: proposeAction.bind(null, draft.id),
      discard,
    };
    return <DraftEditor key={draft.id} draft={draft} actions={actions} />;
  }
  return (
    <>
      <PageHeader
        title={draft.name}
        back={{ label: 'Load balancers', href: urls.loadBalancers() }}
        status={<Badge>Draft</Badge>}
        actions={draft.mayOverride && <DiscardDraft action={discard} />}
      />
      <Notice>Only {draft.authorName} can edit this draft. You can review it once it is proposed.</Notice>
      <Card>
        <RequestPathDiagram document={draft.document} surroundings={draft.surroundings} />
      </Card>
    </>
  );
}
