import { Check } from 'lucide-react';
import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import type { PageInput } from '@/app/page-input';
import { proposeMigrationRolloutAction } from '@/app/(console)/changes/rollouts/actions';
import { ChangeTable } from '@/components/change/change-table';
import { Sentences } from '@/components/change/risk-notices';
import { RolloutList } from '@/components/rollout/rollout-list';
import { ActionDialog } from '@/components/ui/action-dialog';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { ProblemList } from '@/components/ui/problem-list';
import { StepNumber } from '@/components/ui/step-number';
import { NoteField, TextField } from '@/components/ui/text-field';
import { TimeLeft } from '@/components/ui/time-left';
import { whyNot } from '@/components/ui/why-not';
import { requireUser } from '@/lib/auth/session';
import { takesShare, type Stage } from '@/lib/plan/migration';
import { describeLinks } from '@/lib/plan/problems';
import { getMigration } from '@/lib/services/changes/migrate';
import { isRefusal } from '@/lib/services/refusal';
import { listRollouts } from '@/lib/services/rollouts/queries';
import { STAGE_WORDS, type MigrationView } from '@/lib/services/views/migration';
import { urls } from '@/lib/urls';
import { proposeStageAction } from './actions';

export const metadata: Metadata = { title: 'Move to global external' };

const DIFFERENCES = [
  'With no healthy backend, clients get 503 instead of 502.',
  'Header names reach backends in lower case, and repeated headers may be joined.',
  'Repeated slashes in a path are merged, and backslashes become slashes.',
  'A port in the Host header counts when a host rule is matched.',
];

export default async function MigratePage({ params }: PageInput): Promise<ReactNode> {
  const [{ id }, user] = [await params, await requireUser()];
  const migration = await getMigration(user, id).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    return error.kind === 'not-found' ? notFound() : error;
  });
  const rollouts = (await listRollouts(user, { loadBalancerId: id })).filter(
    ({ kind }) => kind === 'migration',
  );
  const isOpen = rollouts.some(({ finishedAt }) => !finishedAt);
  return (
    <>
      <PageHeader
        back={{
          label: isRefusal(migration) ? 'Load balancer' : migration.loadBalancer.name,
          href: urls.loadBalancer(id),
        }}
        title="Move to global external"
        description="From the classic Application load balancer, with the same resources and addresses. Run all stages as a rollout under one approval, or propose them one by one."
        actions={
          !isRefusal(migration) &&
          migration.current !== 'global' && <ProposeAll migration={migration} isOpen={isOpen} />
        }
      />
      <RolloutList rollouts={rollouts} />
      {isRefusal(migration) ? (
        <Notice tone="neutral" title={migration.message} />
      ) : (
        <Guide migration={migration} />
      )}
    </>
  );
}

function ProposeAll({ migration, isOpen }: { migration: MigrationView; isOpen: boolean }): ReactNode {
  return (
    <ActionDialog
      trigger="Roll out all stages"
      variant="primary"
      disabledReason={isOpen ? 'It has an open rollout already.' : whyNot(migration.mayPropose)}
      title="Move with one approval"
      description="One review covers every stage and the rollback. Plumbline rolls back automatically if errors rise."
      action={proposeMigrationRolloutAction.bind(null, migration.loadBalancer.id)}
      submit="Propose rollout"
    >
      <TextField
        label="Traffic percentages to test"
        hint="For example 10, 50. Leave it empty to test with all requests at once."
        name="percentages"
        defaultValue="10"
      />
      <TextField
        label="Minutes to check each stage"
        hint="Leave it empty to continue each stage manually. Google’s six minutes between stages always apply."
        name="minutes"
        type="number"
        min={1}
        defaultValue={10}
      />
      <NoteField label="Note for the reviewer" hint="Optional." name="description" />
    </ActionDialog>
  );
}

function Guide({ migration }: { migration: MigrationView }): ReactNode {
  const { obstacles, borrowed, setByHand, settlesAt, secondsLeft = 0, inSandbox, changes } = migration;
  return (
    <>
      {setByHand.length > 0 && (
        <Notice tone="warning" title="A stage was set outside Plumbline">
          That was done on {describeLinks(setByHand)}. This page shows what the last scan found live, and the
          next stage starts from there.
        </Notice>
      )}
      {obstacles.length > 0 && (
        <Notice tone="danger" title="Change these first: the global external type would refuse them">
          <ProblemList problems={obstacles} />
        </Notice>
      )}
      {borrowed.length > 0 && (
        <Notice tone="warning" title="It uses classic services that it does not own">
          The last stage must wait until their owner has moved {describeLinks(borrowed)}.
        </Notice>
      )}
      {settlesAt && (
        <Notice
          title={
            <>
              The last stage is still taking effect: <TimeLeft until={settlesAt} seconds={secondsLeft} />
            </>
          }
        >
          <AutoRefresh everyMs={5000} />
          Google asks for six minutes between stages. You can propose and apply the next one now: it waits
          automatically.
          {inSandbox && ' The sandbox shortens this wait.'}
        </Notice>
      )}
      <div className="grid grid-cols-1 items-start gap-5 xl:grid-cols-[minmax(0,1fr)_22rem]">
        <Card title="Stages" flush>
          <StageList migration={migration} />
        </Card>
        <Card
          title="What to watch while you test"
          description="Where the new infrastructure behaves differently."
        >
          <Sentences sentences={DIFFERENCES} />
        </Card>
      </div>
      {changes.length > 0 && (
        <Card title="Stages proposed so far" flush>
          <ChangeTable changes={changes} />
        </Card>
      )}
    </>
  );
}

function StageList({ migration }: { migration: MigrationView }): ReactNode {
  const { stages, current, percentage, effects } = migration;
  return (
    <ol aria-label="Stages" className="divide-y">
      {stages.map((stage, index) => {
        const isReached = index <= stages.indexOf(current);
        const tone = isReached ? 'accent' : 'neutral';
        return (
          <li
            key={stage}
            aria-current={stage === current ? 'step' : undefined}
            className="flex flex-wrap items-start gap-x-3 gap-y-2 px-4 py-3"
          >
            <StepNumber tone={tone}>{isReached ? <Check className="size-3.5" /> : index}</StepNumber>
            <div className="min-w-0 flex-1 basis-56">
              <p className="flex flex-wrap items-center gap-x-2 font-medium">
                {STAGE_WORDS[stage].title}
                {stage === current && (
                  <Badge tone="info">Live{percentage !== undefined && `, at ${percentage}%`}</Badge>
                )}
              </p>
              <p className="text-muted text-xs">{STAGE_WORDS[stage].meaning}</p>
              {effects[stage] && <p className="mt-1 text-xs">At this stage: {effects[stage].join(' ')}</p>}
            </div>
            <ProposeStage migration={migration} stage={stage} />
          </li>
        );
      })}
    </ol>
  );
}

function ProposeStage({ migration, stage }: { migration: MigrationView; stage: Stage }): ReactNode {
  const { loadBalancer, current, forward, back, mayPropose } = migration;
  if (!forward.includes(stage) && !back.includes(stage)) return null;
  const isNext = stage === forward.find((one) => one !== current);
  const trigger =
    stage === current
      ? 'Change the percentage'
      : back.includes(stage)
        ? 'Go back to this stage'
        : isNext
          ? 'Propose this stage'
          : 'Skip to this stage';
  return (
    <ActionDialog
      trigger={trigger}
      disabledReason={whyNot(mayPropose)}
      title={STAGE_WORDS[stage].title}
      description="You get a plan with a link to send for review. Nothing changes until it is applied."
      action={proposeStageAction.bind(null, loadBalancer.id, stage)}
      submit="Propose change"
    >
      {takesShare(stage) && (
        <TextField
          label="Percentage of requests on the new infrastructure"
          name="percentage"
          type="number"
          min={0}
          max={100}
          step="any"
          defaultValue={migration.percentage ?? (back.includes(stage) ? 90 : 10)}
          required
        />
      )}
    </ActionDialog>
  );
}
