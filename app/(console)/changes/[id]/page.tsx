import type { Metadata } from 'next';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { orNotFound, type PageInput } from '@/app/page-input';
import { ChangeDiagram } from '@/components/change/change-diagram';
import { ChangeOutcome } from '@/components/change/change-outcome';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { ChangeSummaryCard } from '@/components/change/change-summary';
import { FieldChanges } from '@/components/change/field-changes';
import { ReviewTrail } from '@/components/change/review-trail';
import { SetAsideValues } from '@/components/change/set-aside-values';
import { StepList } from '@/components/change/step-list';
import { ProjectName } from '@/components/project/project-name';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { Mono } from '@/components/ui/mono';
import { PageHeader } from '@/components/ui/page-header';
import { countOf } from '@/components/ui/words';
import { requireUser } from '@/lib/auth/session';
import { getChange } from '@/lib/services/changes/queries';
import type { ChangeStatus } from '@/lib/services/views/changes';
import { urls } from '@/lib/urls';
import { Decisions } from './decisions';

export const metadata: Metadata = { title: 'Change' };

const REFRESH_MS: Partial<Record<ChangeStatus, number>> = {
  proposed: 5000,
  approved: 5000,
  queued: 600,
  applying: 600,
  failed: 5000,
};

export default async function ChangePage({ params }: PageInput): Promise<ReactNode> {
  const change = await orNotFound(getChange(await requireUser(), (await params).id));
  const { plan, loadBalancerId, approvals, approvalsNeeded } = change;
  const refreshMs = REFRESH_MS[change.status];
  const name = <Mono>{change.loadBalancerName}</Mono>;
  const started = change.startedAt !== undefined && change.status !== 'stale';
  const steps = (
    <Card
      title={countOf(plan.steps.length, 'step')}
      description="In order. Steps that don’t need each other run side by side."
      flush
    >
      <StepList steps={plan.steps} progress={started ? change.progress : undefined} />
    </Card>
  );
  return (
    <>
      {refreshMs && <AutoRefresh everyMs={refreshMs} />}
      <PageHeader
        back={{ label: 'Changes', href: urls.changes() }}
        title={change.title}
        status={<ChangeStatusBadge status={change.status} />}
        description={
          <>
            {loadBalancerId ? (
              <Link href={urls.loadBalancer(loadBalancerId)} className="link">
                {name}
              </Link>
            ) : (
              name
            )}{' '}
            in <ProjectName project={change.project} />
          </>
        }
        actions={<Decisions change={change} />}
      />
      <ChangeOutcome change={change} />
      {started && steps}
      <div className="grid gap-5 lg:grid-cols-[minmax(0,1fr)_19rem]">
        <ChangeSummaryCard change={change} />
        <Card
          title="Review"
          description={
            approvalsNeeded === 0
              ? 'No approval needed'
              : `${approvals} of ${countOf(approvalsNeeded, 'approval')}`
          }
          actions={<CopyButton label="Copy link" />}
        >
          <ReviewTrail history={change.history} />
          <p className="text-faint mt-4 text-xs" title={plan.checksum}>
            Plan checksum <Mono>{plan.checksum.slice(0, 12)}</Mono>
          </p>
        </Card>
      </div>
      <ChangeDiagram plan={plan} before={change.before} surroundings={change.surroundings} />
      {!started && steps}
      {plan.changes.length > 0 && (
        <Card title="Fields" flush>
          <FieldChanges changes={plan.changes} />
        </Card>
      )}
      <SetAsideValues values={plan.setAside} />
    </>
  );
}
