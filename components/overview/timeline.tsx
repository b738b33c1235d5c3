import type { ReactNode } from 'react';
import { ResourceName } from '@/components/change/resource-name';
import { briefOfEvent } from '@/components/drift/briefs';
import { DriftDifference } from '@/components/drift/drift-difference';
import { HEALTH_WORDS } from '@/components/load-balancer/health-badge';
import { ReviewLink } from '@/components/review/review-link';
import { Link } from '@/components/ui/link';
import { labelOfPath } from '@/lib/catalog/describe-value';
import { partsOf } from '@/lib/model/link';
import type { RevisionCause } from '@/lib/records/load-balancers';
import type { HistoryEntry } from '@/lib/services/views/drift';
import type { TimelineEntry } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { EventItem, TimelineItem, type Subject } from './timeline-item';

const CAUSES: Record<RevisionCause, string> = {
  applied: 'applied',
  'partly-applied': 'partly applied',
  adopted: 'adopted with no changes',
  watched: 'recorded when watching began',
  inherited: 'took over resources from another load balancer',
  accepted: 'recorded accepted drift',
  followed: 'recorded an edit made in Google Cloud',
  pushed: 'taken from code',
};

/** The events at which something was found to have changed in the cloud. */
const FINDINGS = ['opened', 'changed', 'noted', 'expected'];

/** Applies, drift and health on one line of time, newest first. */
export function Timeline({ of, entries }: { of: Subject; entries: TimelineEntry[] }): ReactNode {
  return (
    <ol aria-label="History" className="p-4">
      {entries.map((entry) =>
        entry.kind === 'revision' ? (
          <RevisionEntry key={entry.revision.number} of={of} {...entry} />
        ) : entry.kind === 'health' ? (
          <HealthEntry key={entry.health.id} of={of} {...entry} />
        ) : (
          <DriftEntry key={entry.event.id} of={of} event={entry.event} />
        ),
      )}
    </ol>
  );
}

function RevisionEntry({
  of,
  revision,
  changeTitle,
}: Extract<TimelineEntry, { kind: 'revision' }> & { of: Subject }): ReactNode {
  return (
    <TimelineItem of={of} kind="revision" at={revision.at}>
      <p>
        <Link
          href={urls.subject(of.kind, of.id, {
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
    </TimelineItem>
  );
}

function HealthEntry({
  of,
  at,
  health: { service, state, detail },
}: Extract<TimelineEntry, { kind: 'health' }> & { of: Subject }): ReactNode {
  return (
    <TimelineItem of={of} kind={state} at={at}>
      <p>
        <span className="font-medium">{state === 'healthy' ? 'Probes pass again' : HEALTH_WORDS[state]}</span>
        <span className="text-faint"> · </span>
        <ResourceName link={service} />
      </p>
      <p className="text-muted text-xs wrap-anywhere">{detail}</p>
    </TimelineItem>
  );
}

function DriftEntry({ of, event }: { of: Subject; event: HistoryEntry }): ReactNode {
  const { kind, driftKind, resource, path } = event;
  const isFinding = FINDINGS.includes(kind);
  return (
    <EventItem
      of={of}
      event={briefOfEvent(event)}
      subject={
        <>
          <ResourceName link={resource} />
          {!isFinding && driftKind === 'changed' && `: ${labelOfPath(partsOf(resource).collection, path)}`}
        </>
      }
      difference={
        (isFinding || (event.review && event.reason === 'restored-by-hand')) && (
          <div className="grid grid-cols-1 gap-1.5">
            {isFinding && <DriftDifference kind={driftKind} change={event} />}
            <ReviewLink review={event.review} />
          </div>
        )
      }
    />
  );
}
