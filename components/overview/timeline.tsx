import { BellOff, BellRing, Bot, Check, GitCommitVertical, Info, Radar, UserSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { ResourceName } from '@/components/change/resource-name';
import { DriftDifference } from '@/components/drift/drift-difference';
import { EventAuthor, EventHeading } from '@/components/drift/drift-event';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';
import { Time } from '@/components/ui/time';
import { TONE_SURFACE, TONE_TEXT } from '@/components/ui/tone';
import { labelOfPath } from '@/lib/catalog/describe-value';
import { partsOf } from '@/lib/model/link';
import type { HistoryEntry } from '@/lib/services/views/drift';
import type { RevisionCause, TimelineEntry } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';

const CAUSES: Record<RevisionCause, string> = {
  applied: 'applied',
  'partly-applied': 'partly applied',
  adopted: 'adopted as it stood, with an empty plan',
  watched: 'watched from here on',
  inherited: 'took over what another load balancer left',
  accepted: 'took in accepted drift',
  followed: 'followed the cloud',
  pushed: 'taken from code',
};

const MARKERS = {
  revision: ['accent', GitCommitVertical],
  opened: ['warning', Radar],
  changed: ['warning', Radar],
  attributed: ['neutral', UserSearch],
  snoozed: ['neutral', BellOff],
  woken: ['neutral', BellRing],
  closed: ['success', Check],
  noted: ['neutral', Info],
  expected: ['info', Bot],
} as const;

/** The events at which something was found to have changed in the cloud. */
const FINDINGS = ['opened', 'changed', 'noted', 'expected'];

/** Applies and drift on one line of time, newest first. */
export function Timeline({
  loadBalancerId,
  entries,
}: {
  loadBalancerId: string;
  entries: TimelineEntry[];
}): ReactNode {
  return (
    <ol aria-label="History" className="p-4">
      {entries.map((entry) => {
        const [tone, Icon] = MARKERS[entry.kind === 'revision' ? 'revision' : entry.event.kind];
        return (
          <li
            key={entry.kind === 'revision' ? entry.revision.number : entry.event.id}
            className="relative ml-3 border-l pb-6 pl-6 last:border-transparent last:pb-0"
          >
            <span
              aria-hidden
              className={cn(
                'absolute -top-0.5 -left-3 grid size-6 place-items-center rounded-full border',
                TONE_SURFACE[tone],
                TONE_TEXT[tone],
              )}
            >
              <Icon className="size-3.5" />
            </span>
            <p className="text-muted flex gap-3 pb-1 text-xs sm:float-right sm:ml-4">
              <Time at={entry.at} />
              <Link
                href={urls.loadBalancer(loadBalancerId, { tab: 'moment', at: entry.at })}
                className="link"
              >
                As it was then
              </Link>
            </p>
            {entry.kind === 'revision' ? (
              <RevisionEntry loadBalancerId={loadBalancerId} {...entry} />
            ) : (
              <DriftEntry event={entry.event} />
            )}
          </li>
        );
      })}
    </ol>
  );
}

function RevisionEntry({
  loadBalancerId,
  revision,
  changeTitle,
}: Extract<TimelineEntry, { kind: 'revision' }> & { loadBalancerId: string }): ReactNode {
  return (
    <>
      <p>
        <Link
          href={urls.loadBalancer(loadBalancerId, {
            tab: 'configuration',
            revision: String(revision.number),
          })}
          className="link font-medium"
        >
          Revision {revision.number}
        </Link>{' '}
        {CAUSES[revision.cause]}
      </p>
      <p className="text-muted text-xs wrap-anywhere">
        {revision.changeId && (
          <>
            <Link href={urls.change(revision.changeId)} className="link">
              {changeTitle}
            </Link>{' '}
          </>
        )}
        by {revision.authorName}
      </p>
    </>
  );
}

function DriftEntry({ event }: { event: HistoryEntry }): ReactNode {
  const { kind, driftKind, resource, path } = event;
  const isFinding = FINDINGS.includes(kind);
  return (
    <>
      <p>
        <span className="font-medium">
          <EventHeading event={event} />
        </span>
        <span className="text-faint"> · </span>
        <ResourceName link={resource} />
        {!isFinding && driftKind === 'changed' && `: ${labelOfPath(partsOf(resource).collection, path)}`}
      </p>
      <p className="text-muted text-xs wrap-anywhere empty:hidden">
        <EventAuthor event={event} />
      </p>
      {isFinding && (
        <div className="mt-2">
          <DriftDifference kind={driftKind} change={event} />
        </div>
      )}
    </>
  );
}
