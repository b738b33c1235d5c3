import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { orNotFound, type PageInput } from '@/app/page-input';
import { DrainBadge } from '@/components/on-call/drain-badge';
import { ServiceList } from '@/components/on-call/service-list';
import { ActionButton } from '@/components/ui/action-button';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { ButtonLink } from '@/components/ui/button-link';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Time } from '@/components/ui/time';
import { requireUser } from '@/lib/auth/session';
import { IN_REVIEW, RUNNING } from '@/lib/change/life';
import { some } from '@/lib/journey/finding';
import { lastSegment } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import { getDrain } from '@/lib/services/on-call/queries';
import type { DrainService, DrainView } from '@/lib/services/views/on-call';
import { urls } from '@/lib/urls';
import { resumeBatchAction } from '../../../changes/batches/actions';
import { UndrainButton } from '../../drain-list';
import { ReviewsAfterwards } from '../../emergencies';

export const metadata: Metadata = { title: 'Drain' };

const isOwn = ({ backends }: DrainService): boolean => backends.some(({ before }) => before !== undefined);

const isDrainedAndDown = ({ backends, health }: DrainService): boolean =>
  backends.some(({ scaler }) => scaler === 0) && (health?.state === 'down' || health?.state === 'empty');

export default async function DrainPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const drain = await orNotFound(getDrain(user, (await input.params).id));
  const { id, state, batch, services, limits } = drain;
  const isOver = state === 'ended' || state === 'withdrawn';
  const down = services.filter(isDrainedAndDown).map(({ service }) => lastSegment(service));
  return (
    <>
      {!isOver && (
        <AutoRefresh everyMs={RUNNING.includes(batch.status) && state !== 'frozen' ? 2_000 : 15_000} />
      )}
      <PageHeader
        back={{ label: 'On call', href: urls.onCall() }}
        title={drain.title}
        status={<DrainBadge drain={drain} />}
        description={
          <>
            By {drain.authorName}, <Time at={drain.createdAt} />
            {drain.reason && !drain.isEmergency && ` · ${drain.reason}`}
          </>
        }
        actions={
          <>
            <ButtonLink href={urls.batch(batch.id)}>See the changes</ButtonLink>
            <UndrainButton drain={drain} variant="primary" />
          </>
        }
      />
      {down.length > 0 && (
        <Notice role="alert" tone="danger" title={`No healthy backend remains in ${some(down)}`}>
          Requests there may fail. Undrain, or add capacity elsewhere.
        </Notice>
      )}
      <Standing drain={drain} />
      {limits.map((limit) => (
        <Notice key={limit} tone="warning">
          {limit}
        </Notice>
      ))}
      <ServiceList
        title="In this drain"
        description="Current values from Google Cloud."
        services={services.filter(isOwn)}
      />
      {!isOver && <ServiceList title="Left out" services={services.filter((one) => !isOwn(one))} />}
      <ReviewsAfterwards user={user} subjectIds={[id, batch.id]} />
    </>
  );
}

function Standing({ drain: { state, detail, batch, drained, total } }: { drain: DrainView }): ReactNode {
  const count = `${drained} of ${countOf(total, 'backend')} there ${drained === 1 ? 'is' : 'are'} drained`;
  const what = batch.isUndrain ? 'undrain' : 'drain';
  if (state === 'withdrawn')
    return <Notice tone="neutral">It was withdrawn before it changed anything.</Notice>;
  if (IN_REVIEW.includes(batch.status))
    return (
      <Notice
        title={
          batch.status === 'rejected'
            ? `A reviewer has requested changes to the ${what}`
            : `The ${what} ${batch.status === 'approved' ? 'is ready to apply' : 'waits for approval'}`
        }
        action={<ButtonLink href={urls.batch(batch.id)}>Open its review</ButtonLink>}
      >
        It has written nothing yet.
      </Notice>
    );
  if (state === 'frozen')
    return (
      <Notice role="status" tone="warning" title={`The ${what} waits until applies can start again`}>
        {count}. Somebody with the on-call right can {what} immediately.
      </Notice>
    );
  if (state === 'queued')
    return (
      <Notice role="status" title={`The ${what} is queued. ${count}.`}>
        {detail}
      </Notice>
    );
  if (batch.status === 'failed')
    return (
      <Notice
        tone="danger"
        title={`Part of the ${what} failed`}
        action={<ActionButton action={resumeBatchAction.bind(null, batch.id, false)}>Try again</ActionButton>}
      >
        {count}. Each backend that failed says why below.
      </Notice>
    );
  if (state === 'unknown')
    return (
      <Notice tone="danger" title="It is not known whether everything there is drained">
        {detail}
      </Notice>
    );
  if (state === 'ended')
    return (
      <Notice role="status" tone={drained > 0 ? 'warning' : 'neutral'} title="This drain has ended">
        {drained > 0 && `${countOf(drained, 'backend')} there ${drained === 1 ? 'is' : 'are'} at 0 now.`}
      </Notice>
    );
  if (detail)
    return (
      <Notice role="alert" tone="danger" title={detail}>
        {count}. Undrain again, or set the capacity scaler in Google Cloud.
      </Notice>
    );
  return (
    <Notice role="status" tone={state === 'partly' || state === 'serving' ? 'warning' : 'info'} title={count}>
      {drained > 0 && 'A drained backend gets no new requests. Connections that are open may last a while.'}
    </Notice>
  );
}
