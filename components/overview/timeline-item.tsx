'use client';

import {
  BellOff,
  BellRing,
  Bot,
  Check,
  GitCommitVertical,
  HeartCrack,
  HeartPulse,
  Info,
  Radar,
  UserSearch,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { EventBrief } from '@/components/drift/briefs';
import { EventAuthor, EventHeading } from '@/components/drift/drift-event';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';
import { Time } from '@/components/ui/time';
import { TONE_SURFACE, TONE_TEXT } from '@/components/ui/tone';
import type { SubjectKind } from '@/lib/model/subjects';
import { HOUR_MS } from '@/lib/model/time';
import { urls } from '@/lib/urls';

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
  down: ['danger', HeartCrack],
  empty: ['danger', HeartCrack],
  degraded: ['warning', HeartPulse],
  healthy: ['success', HeartPulse],
} as const;

/** Whose history it is. */
export type Subject = { id: string; kind: SubjectKind };

interface TimelineItemProps {
  of: Subject;
  kind: keyof typeof MARKERS;
  at: string;
  children: ReactNode;
}

export function TimelineItem({ of, kind, at, children }: TimelineItemProps): ReactNode {
  const [tone, Icon] = MARKERS[kind];
  return (
    <li className="relative ml-3 border-l pb-6 pl-6 last:border-transparent last:pb-0">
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
      <p className="text-muted flex flex-wrap gap-x-3 gap-y-2 pb-1 text-xs sm:float-right sm:ml-4">
        <Time at={at} />
        <Link href={urls.subject(of.kind, of.id, { tab: 'moment', at: at })} className="link">
          View at this time
        </Link>
        {of.kind === 'load-balancer' && (
          <Link
            href={urls.loadBalancer(of.id, {
              until: new Date(Date.parse(at) + HOUR_MS / 2).toISOString(),
            })}
            className="link"
          >
            Traffic at this time
          </Link>
        )}
      </p>
      {children}
    </li>
  );
}

interface EventItemProps {
  of: Subject;
  event: EventBrief;
  /** These two need the catalog, so the server words them. */
  subject: ReactNode;
  difference?: ReactNode;
}

export function EventItem({ of, event, subject, difference }: EventItemProps): ReactNode {
  return (
    <TimelineItem of={of} kind={event.kind} at={event.at}>
      <p>
        <span className="font-medium">
          <EventHeading event={event} />
        </span>
        <span className="text-faint"> · </span>
        {subject}
      </p>
      <p className="text-muted text-xs wrap-anywhere empty:hidden">
        <EventAuthor event={event} />
      </p>
      {difference && <div className="mt-2">{difference}</div>}
    </TimelineItem>
  );
}
