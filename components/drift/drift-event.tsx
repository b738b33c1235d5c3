import type { ReactNode } from 'react';
import { Time } from '@/components/ui/time';
import type { EventBrief } from './briefs';
import { DriftClosing } from './drift-closing';
import { Suspects } from './suspects';

const HEADINGS = { opened: 'Drift found', changed: 'Drifted again', attributed: 'Traced to an operation' };

export function EventHeading({ event }: { event: EventBrief }): ReactNode {
  switch (event.kind) {
    case 'snoozed':
      return <>Snoozed until {event.until && <Time at={event.until} />}</>;
    case 'woken':
      return event.by ? 'Snooze ended' : 'Snooze expired';
    case 'closed':
    case 'noted':
    case 'expected':
      return <DriftClosing event={event} />;
    default:
      return HEADINGS[event.kind];
  }
}

/** Who is behind an event, where anybody is or should be. */
export function EventAuthor({ event }: { event: EventBrief }): ReactNode {
  const { kind, reason, by, note, suspects } = event;
  if (by) return `by ${by}${note ? `: “${note}”` : ''}`;
  // The suspects made the edit. "Drift found by" would say that they found it.
  if (kind === 'opened' || kind === 'changed')
    return (
      <>
        after an edit <Suspects suspects={suspects} />
      </>
    );
  return (reason === 'restored-by-hand' || suspects.length > 0) && <Suspects suspects={suspects} />;
}
