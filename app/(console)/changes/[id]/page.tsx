import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { orNotFound, queryOf, type PageInput } from '@/app/page-input';
import { ChangeReportBody } from '@/components/change/change-report';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { ReviewCard } from '@/components/change/review-card';
import { ProjectName } from '@/components/project/project-name';
import { WriterBadge } from '@/components/project/writer-badge';
import { ActionButton } from '@/components/ui/action-button';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { whyNot } from '@/components/ui/why-not';
import { requireUser } from '@/lib/auth/session';
import { OPEN, RUNNING } from '@/lib/change/life';
import { subjectOf } from '@/lib/model/document';
import { mayAdminister, mayOnCall } from '@/lib/services/access';
import type { Risk } from '@/lib/plan/types';
import { getChange } from '@/lib/services/changes/queries';
import { listShareLinks } from '@/lib/services/changes/share';
import type { ChangeView } from '@/lib/services/views/changes';
import { urls } from '@/lib/urls';
import { ReviewsAfterwards } from '../../on-call/emergencies';
import { reserveAction } from '../actions';
import { HeldByRules, TeamRules } from '../team-rules';
import { CheckAgain } from './check-again';
import { CommentBox } from './comment-box';
import { AdministratorsDecisions, Decisions } from './decisions';
import { fieldComments } from './field-comments';
import { PlanAgain } from './plan-again';
import { Sharing } from './sharing';
import { Standing } from './standing';

export const metadata: Metadata = { title: 'Change' };

function refreshMsOf({ status, progress, outcome, heldUpBy, watch }: ChangeView): number | undefined {
  if (watch?.undo?.status === 'pending' || watch?.undo?.status === 'started') return 5000;
  if (watch?.status === 'watching') return 15_000;
  if (status === 'published' || status === 'partly-applied') return 15_000;
  if (!OPEN.includes(status)) return undefined;
  const isHeldUp =
    outcome.awaySince ||
    heldUpBy.some(({ wait }) => wait) ||
    progress.some((step) => step.status === 'waiting');
  return RUNNING.includes(status) && !isHeldUp ? 600 : 5000;
}

export default async function ChangePage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const { id } = await input.params;
  const query = await queryOf(input);
  const asked = query.version;
  const change = await orNotFound(getChange(user, id, asked ? Number(asked) : undefined));
  const { loadBalancerId, version, latestVersion, may } = change;
  const links = may.share.allowed ? await listShareLinks(user, id) : [];
  const isLatest = version === latestVersion;
  const isAdministrator = mayAdminister(user, change.project);
  const refreshMs = refreshMsOf(change);
  const isOnCall = mayOnCall(user, change.project).allowed && !change.terraform;
  const name = <Mono>{change.loadBalancerName}</Mono>;

  const remedy = ({ resource, reservable }: Risk): ReactNode =>
    reservable &&
    may.reserve.allowed && (
      <span className="mt-2 block print:hidden">
        <ActionButton size="sm" action={reserveAction.bind(null, id, resource)}>
          Reserve {reservable} first
        </ActionButton>
      </span>
    );

  return (
    <>
      {refreshMs && <AutoRefresh everyMs={refreshMs} />}
      <PageHeader
        back={{ label: 'Changes', href: urls.changes() }}
        title={change.title}
        status={<ChangeStatusBadge status={change.status} waitsFor={change.waitsFor} />}
        description={
          <>
            {loadBalancerId ? (
              <Link href={urls.subject(subjectOf(change.plan.revision), loadBalancerId)} className="link">
                {name}
              </Link>
            ) : (
              name
            )}{' '}
            {change.writer && <WriterBadge writer={change.writer} />} in{' '}
            <ProjectName project={change.project} /> · by {change.authorName}
            {change.partOf && (
              <>
                {' '}
                · part of{' '}
                <Link href={urls.batch(change.partOf.id)} className="link">
                  {change.partOf.title}
                </Link>
              </>
            )}
          </>
        }
        actions={isLatest && <Decisions change={change} mayOverride={isAdministrator} />}
      />
      {latestVersion > 1 && (
        <Tabs
          label="Versions"
          tabs={Array.from({ length: latestVersion }, (_, index) => latestVersion - index).map((number) => ({
            label: `Version ${number}`,
            href: urls.change(id, { version: number < latestVersion ? String(number) : undefined }),
            current: number === version,
          }))}
        />
      )}
      <Standing change={change} query={query} />
      {change.history.some(({ kind }) => kind === 'emergency') && (
        <ReviewsAfterwards user={user} subjectIds={[id, change.partOf?.id ?? id]} />
      )}
      <HeldByRules of={change} />
      <ChangeReportBody
        change={change}
        query={query}
        remedy={remedy}
        checkAgain={
          change.canCheckLive && change.live && <CheckAgain id={id} checkedAt={change.live.checkedAt} />
        }
        fieldExtras={fieldComments(change)}
        aside={
          <>
            {isLatest && (
              <TeamRules
                of={change}
                recheck={
                  <PlanAgain
                    id={id}
                    overrides={isAdministrator ? change.overrides : []}
                    disabledReason={whyNot(may.replan)}
                  />
                }
              />
            )}
            <ReviewCard change={change}>
              {may.comment.allowed && <CommentBox id={id} />}
              {isLatest && (isAdministrator || isOnCall) && <AdministratorsDecisions change={change} />}
            </ReviewCard>
            <Sharing change={change} links={links} />
          </>
        }
      />
    </>
  );
}
