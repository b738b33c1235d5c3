import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { orNotFound, type PageInput } from '@/app/page-input';
import { BatchParts } from '@/components/change/batch-parts';
import { RiskNotices, Sentences } from '@/components/change/risk-notices';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { ProgressBar } from '@/components/ui/progress-bar';
import { ScheduleNotice } from '@/components/windows/schedule-notice';
import { requireUser } from '@/lib/auth/session';
import { IN_REVIEW, OPEN, RUNNING } from '@/lib/change/life';
import { groupBy } from '@/lib/model/group-by';
import { countOf } from '@/lib/model/words';
import { getBatch } from '@/lib/services/batches/queries';
import { isRollout } from '@/lib/services/rollouts/queries';
import type { BatchView } from '@/lib/services/views/batches';
import type { PartView } from '@/lib/services/views/changes';
import { urls } from '@/lib/urls';
import { unscheduleBatchAction } from '../../../windows/actions';
import { DrainOfBatch } from '../../../on-call/drain-list';
import { ReviewsAfterwards } from '../../../on-call/emergencies';
import { BatchStatus } from '../batch-status';
import { HeldByRules, TeamRules } from '../../team-rules';
import { ReviewCard } from '../review';
import { Decisions } from './decisions';

export const metadata: Metadata = { title: 'Batch' };

/** With more, the list is easier to read folded. */
const MOST_UNFOLDED = 3;

const isSettled = ({ status }: PartView): boolean => status === 'applied' || status === 'skipped';

export default async function BatchPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const batch = await orNotFound(getBatch(user, (await input.params).id));
  if (await isRollout(batch.id)) redirect(urls.rollout(batch.id));
  const { status, parts, total, followsId } = batch;
  const projects = new Set(parts.map(({ project }) => project.id)).size;
  const risks = parts.flatMap(({ loadBalancerName, preview }) =>
    preview.risks.map((risk) => ({ ...risk, message: `${loadBalancerName}: ${risk.message}` })),
  );
  const summary = [...groupBy(parts, ({ title }) => title)].map(
    ([title, alike]) =>
      `${title}: ${alike.length === 1 ? alike[0].loadBalancerName : `${alike.length} load balancers`}`,
  );
  return (
    <>
      {OPEN.includes(status) && (
        <AutoRefresh everyMs={RUNNING.includes(status) && !followsId ? 2_000 : 5_000} />
      )}
      <PageHeader
        back={{ label: 'Changes', href: urls.changes() }}
        title={batch.title}
        status={<BatchStatus batch={batch} />}
        description={`${countOf(parts.length, 'change')} in ${countOf(projects, 'project')} · by ${batch.authorName}`}
        actions={<Decisions batch={batch} />}
      />
      <ScheduleNotice of={batch} cancel={unscheduleBatchAction.bind(null, batch.id)} />
      <Standing batch={batch} />
      {batch.together && <DrainOfBatch batchId={batch.id} />}
      {batch.isEmergency && <ReviewsAfterwards user={user} subjectIds={[batch.id]} />}
      <HeldByRules of={batch} />
      {parts.length < total && (
        <Notice tone="neutral">
          Not shown: {countOf(total - parts.length, 'change')} in projects where you have no role.
        </Notice>
      )}
      <div className="grid grid-cols-1 items-start gap-5 xl:grid-cols-[minmax(0,1fr)_19rem] print:grid-cols-1">
        <div className="grid grid-cols-1 gap-5">
          <Card title="What this does">
            <div className="grid grid-cols-1 gap-3">
              {batch.description && <p className="wrap-anywhere whitespace-pre-wrap">{batch.description}</p>}
              <Sentences sentences={summary} />
              <RiskNotices risks={risks} />
            </div>
          </Card>
          <Card
            title="Changes"
            description={`${batch.together ? 'They run together' : 'In this order'}. Each change is planned again before it runs. If it would do more than is shown here, it waits for a new review.`}
            flush
          >
            <BatchParts
              parts={parts}
              waiting={status === 'withdrawn' ? 'Not applied' : 'Waiting'}
              isOpen={(part) =>
                parts.length <= MOST_UNFOLDED ||
                (IN_REVIEW.includes(status) ? part === parts[0] : Boolean(part.message))
              }
            />
          </Card>
        </div>
        <div className="grid grid-cols-1 gap-5">
          <TeamRules of={batch} isBatch />
          <ReviewCard batch={batch} />
        </div>
      </div>
    </>
  );
}

function Standing({
  batch: { status, parts, settled, total, followsId, together },
}: {
  batch: BatchView;
}): ReactNode {
  const current = parts.find((part) => !isSettled(part));
  const skipped = parts.filter((part) => part.status === 'skipped').length;
  const progress = `${settled} of ${countOf(total, 'change')} done`;
  if (status === 'applied')
    return (
      <Notice
        tone={skipped > 0 ? 'warning' : 'success'}
        title={`${countOf(parts.length - skipped, 'change')} applied${skipped > 0 ? `, and ${skipped} skipped` : ''}`}
        action={!followsId && !together && <ButtonLink href={urls.findings()}>Go to findings</ButtonLink>}
      />
    );
  if (status === 'failed')
    return (
      <Notice
        tone="danger"
        title={`Stopped, with ${progress}`}
        action={
          current?.changeId && <ButtonLink href={urls.change(current.changeId)}>Open that change</ButtonLink>
        }
      >
        {current?.message
          ? `${current.loadBalancerName}: ${current.message}`
          : 'Resume it to continue with the rest.'}
      </Notice>
    );
  if (!RUNNING.includes(status) || (followsId && !current?.message)) return null;
  return (
    <Notice role="status" title={progress}>
      <ProgressBar aria-label="Changes done" value={settled} max={total} />
      {current?.message && `${current.loadBalancerName} waits, and will be tried again. ${current.message}`}
    </Notice>
  );
}
