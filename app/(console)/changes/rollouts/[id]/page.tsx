import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { orNotFound, type PageInput } from '@/app/page-input';
import { RiskNotices, Sentences } from '@/components/change/risk-notices';
import { RolloutStatus } from '@/components/rollout/rollout-status';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Time } from '@/components/ui/time';
import { ScheduleNotice } from '@/components/windows/schedule-notice';
import { requireUser } from '@/lib/auth/session';
import { lastSegment } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import { getRollout } from '@/lib/services/rollouts/queries';
import type { RolloutView } from '@/lib/services/views/rollouts';
import { urls } from '@/lib/urls';
import { unscheduleBatchAction } from '../../../windows/actions';
import { ReviewCard } from '../../batches/review';
import { HeldByRules, TeamRules } from '../../team-rules';
import { Comparison, RolloutTraffic } from './comparison';
import { Decisions } from './decisions';
import { Stages, WayBack } from './stages';
import { Standing } from './standing';

export const metadata: Metadata = { title: 'Rollout' };

export default async function RolloutPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const rollout = await orNotFound(getRollout(user, (await input.params).id));
  const { status, loadBalancer, review, events, finishedAt } = rollout;
  const hasStarted = events.some(({ kind }) => kind === 'next');
  const isChanging =
    rollout.isMoving || status === 'aborting' || (status === 'running' && !rollout.look?.health);
  return (
    <>
      {!finishedAt && <AutoRefresh everyMs={isChanging ? 2_000 : 5_000} />}
      <PageHeader
        back={{ label: 'Changes', href: urls.changes() }}
        title={rollout.title}
        status={<RolloutStatus rollout={rollout} />}
        description={
          <>
            <Link href={urls.loadBalancer(loadBalancer.id)} className="link">
              <Mono>{loadBalancer.name}</Mono>
            </Link>{' '}
            in <Mono>{rollout.project.name}</Mono> · by {rollout.authorName}
          </>
        }
        actions={<Decisions rollout={rollout} />}
      />
      <HeldByRules of={review} />
      <ScheduleNotice of={review} cancel={unscheduleBatchAction.bind(null, rollout.id)} />
      <Standing rollout={rollout} />
      <div className="grid grid-cols-1 items-start gap-5 xl:grid-cols-[minmax(0,1fr)_19rem] print:grid-cols-1">
        <div className="grid grid-cols-1 gap-5">
          {hasStarted && <Comparison rollout={rollout} />}
          {hasStarted && <RolloutTraffic user={user} rollout={rollout} />}
          <Aim rollout={rollout} />
          <Stages rollout={rollout} />
          <WayBack rollout={rollout} />
        </div>
        <div className="grid grid-cols-1 gap-5">
          {events.length > 0 && (
            <Card title="Events" flush>
              <ol className="divide-y">
                {events.toReversed().map(({ userName, text, at }, index) => (
                  <li key={events.length - index} className="px-4 py-2.5 wrap-anywhere">
                    <p className="text-muted text-xs">
                      {userName} · <Time at={at} />
                    </p>
                    {text}
                  </li>
                ))}
              </ol>
            </Card>
          )}
          <TeamRules of={review} isBatch />
          <ReviewCard batch={review} />
        </div>
      </div>
    </>
  );
}

function Aim({
  rollout: { description, route, stages, limits, loadBalancer },
}: {
  rollout: RolloutView;
}): ReactNode {
  // Each stage has the same risk for a larger share, so the last one stands for them all.
  const risks = new Map(
    stages
      .flatMap(({ preview }) => preview.risks)
      .map((risk) => [`${risk.kind} ${risk.resource} ${risk.message.split('. ')[0]}`, risk]),
  );
  const count = countOf(stages.length, 'stage');
  const sentences = route
    ? [
        `Moves ${route.label} from ${lastSegment(route.from)} to ${lastSegment(route.to)}, in ${count}.`,
        `Rolls back automatically if ${lastSegment(route.to)} has more errors, is slower or is unhealthy.`,
      ]
    : [
        `Moves ${loadBalancer.name} to the global external Application load balancer, in ${count}.`,
        'Rolls back automatically if errors rise.',
      ];
  return (
    <Card title="What this does">
      <div className="grid grid-cols-1 gap-3">
        {description && <p className="wrap-anywhere whitespace-pre-wrap">{description}</p>}
        <Sentences sentences={sentences} />
        <RiskNotices risks={[...risks.values()]} />
        <Notice tone="neutral" title="Limits of the comparison">
          <Sentences sentences={limits} />
        </Notice>
      </div>
    </Card>
  );
}
