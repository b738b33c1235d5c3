'use client';

import type { ReactNode } from 'react';
import { ProjectName } from '@/components/project/project-name';
import { WriterBadge } from '@/components/project/writer-badge';
import { ReviewLink } from '@/components/review/review-link';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { Time } from '@/components/ui/time';
import { SEVERITIES } from '@/lib/records/drift';
import { urls } from '@/lib/urls';
import { SeverityBadge } from './drift-badges';
import type { DriftBrief } from './briefs';
import { EventAuthor, EventHeading } from './drift-event';
import { Suspects } from './suspects';

interface DriftItemProps {
  /** What one write changed. */
  drifts: DriftBrief[];
  /** These two need the catalog, so the server words them. */
  resourceName: ReactNode;
  differences: ReactNode;
  /** On a load balancer's own page, which need not be named again. */
  inPlace?: boolean;
  /** What can be done about it. */
  children?: ReactNode;
}

export function DriftItem({
  drifts,
  resourceName,
  differences,
  inPlace,
  children,
}: DriftItemProps): ReactNode {
  const [drift] = drifts.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const { loadBalancer, closedAt, events } = drift;
  const revert = drifts.find((one) => one.revert)?.revert;
  return (
    <li className="grid grid-cols-1 gap-2 px-4 py-3.5">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <StateBadges drift={drift} />
        {revert && <Badge tone="info">Revert waiting</Badge>}
        <p className="min-w-0 flex-1 basis-56">
          {!inPlace && (
            <>
              <Link
                href={urls.loadBalancer(loadBalancer.id)}
                className="link font-mono text-[13px] font-medium wrap-anywhere"
              >
                {loadBalancer.title}
              </Link>
              <span className="text-faint"> / </span>
            </>
          )}
          {resourceName}
        </p>
        {!inPlace && (
          <span className="text-muted flex flex-wrap items-center gap-2 text-xs">
            <WriterBadge writer={loadBalancer.writer} />
            <ProjectName project={drift.project} />
          </span>
        )}
      </div>
      {differences}
      {revert && (
        <p className="text-muted text-xs wrap-anywhere">
          It stays live until{' '}
          <Link href={urls.change(revert.id)} className="link">
            {revert.title}
          </Link>{' '}
          is applied.
        </p>
      )}
      <ReviewLink review={drifts.find((one) => one.review)?.review} />
      <Others drift={drift} />
      <div className="flex flex-wrap items-end justify-between gap-x-4 gap-y-2.5">
        <div className="text-muted min-w-0 flex-1 basis-72 text-xs">
          {closedAt || events.length > 1 ? (
            <ol aria-label="Events" className="grid gap-0.5">
              {events.map((event) => (
                <li key={event.id} className="wrap-anywhere">
                  <Time at={event.at} />: <EventHeading event={event} /> <EventAuthor event={event} />
                </li>
              ))}
            </ol>
          ) : (
            <p>
              Found <Time at={drift.openedAt} />, changed <Suspects suspects={drift.suspects} />
            </p>
          )}
        </div>
        {children && <div className="flex flex-wrap gap-2">{children}</div>}
      </div>
    </li>
  );
}

const OTHERS_NAMED = 5;

function Others({ drift: { loadBalancer, loadBalancers } }: { drift: DriftBrief }): ReactNode {
  const others = loadBalancers.filter(({ id }) => id !== loadBalancer.id);
  if (others.length === 0) return null;
  return (
    <p className="text-muted text-xs wrap-anywhere">
      Also on{' '}
      {others.slice(0, OTHERS_NAMED).map(({ id, title }, index) => (
        <span key={id}>
          {index > 0 && ', '}
          <Link href={urls.loadBalancer(id)} className="link font-mono">
            {title}
          </Link>
        </span>
      ))}
      {others.length > OTHERS_NAMED && ` and ${others.length - OTHERS_NAMED} more`}. Your decision applies to
      all of them.
    </p>
  );
}

function StateBadges({ drift: { closeReason, severity, snoozedUntil } }: { drift: DriftBrief }): ReactNode {
  if (closeReason === 'noted') return <Badge>Note</Badge>;
  if (closeReason === 'expected') return <Badge tone="info">Expected</Badge>;
  if (closeReason) return <Badge>Closed</Badge>;
  return (
    <>
      <SeverityBadge severity={severity} />
      {snoozedUntil && <Badge>Snoozed</Badge>}
    </>
  );
}
