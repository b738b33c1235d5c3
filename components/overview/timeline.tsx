import { GitCommitVertical, Radar, Undo2 } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { ResourceName } from '@/components/change/resource-name';
import { DriftClosing } from '@/components/drift/drift-closing';
import { DriftDifference } from '@/components/drift/drift-difference';
import { Suspects } from '@/components/drift/suspects';
import { cn } from '@/components/ui/cn';
import { Time } from '@/components/ui/time';
import { TONE_SURFACE, TONE_TEXT } from '@/components/ui/tone';
import { labelOfPath } from '@/lib/catalog/describe-value';
import { partsOf } from '@/lib/model/link';
import type { RevisionCause, TimelineEntry } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';

const CAUSES: Record<RevisionCause, string> = {
  applied: 'applied',
  'partly-applied': 'partly applied',
  adopted: 'adopted as it stood',
  inherited: 'took over what another load balancer left',
};

const MARKERS = {
  revision: ['accent', GitCommitVertical],
  opened: ['warning', Radar],
  changed: ['warning', Radar],
  closed: ['success', Undo2],
} as const;

/** Applies and drift on one line of time, newest first. */
export function Timeline({
  loadBalancerId,
  entries,
}: {
  loadBalancerId: string;
  entries: TimelineEntry[];
}): ReactNode {
  return (
    <ol aria-label="History">
      {entries.map((entry, index) => {
        const [tone, Icon] = MARKERS[entry.kind === 'revision' ? 'revision' : entry.event.kind];
        return (
          <li key={index} className="relative ml-3 border-l pb-6 pl-6 last:border-transparent last:pb-0">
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
            <p className="text-muted float-right ml-4 text-xs">
              <Time at={entry.at} />
            </p>
            {entry.kind === 'revision' ? (
              <RevisionEntry loadBalancerId={loadBalancerId} {...entry} />
            ) : (
              <DriftEntry {...entry} />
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
          prefetch={false}
          className="link font-medium"
        >
          Revision {revision.number}
        </Link>{' '}
        {CAUSES[revision.cause]}
      </p>
      <p className="text-muted text-xs wrap-anywhere">
        {revision.changeId && (
          <>
            <Link href={urls.change(revision.changeId)} prefetch={false} className="link">
              {changeTitle}
            </Link>{' '}
          </>
        )}
        by {revision.authorName}
      </p>
    </>
  );
}

function DriftEntry({ drift, event }: Extract<TimelineEntry, { kind: 'drift' }>): ReactNode {
  if (event.kind === 'closed')
    return (
      <>
        <p className="font-medium">
          <DriftClosing event={event} />
        </p>
        <p className="text-muted text-xs">
          <ResourceName link={drift.resource} />
          {drift.path && `: ${labelOfPath(partsOf(drift.resource).collection, drift.path)}`}
        </p>
      </>
    );
  return (
    <>
      <p>
        <ResourceName link={drift.resource} /> {event.kind === 'opened' ? 'drifted' : 'drifted again'}
      </p>
      <p className="text-muted mb-2 text-xs">
        Changed <Suspects suspects={event.suspects} />
      </p>
      <DriftDifference change={{ ...drift, after: event.after }} />
    </>
  );
}
