import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import type { CloseReason } from '@/lib/records/drift';
import { urls } from '@/lib/urls';
import type { EventBrief } from './briefs';

const REASONS: Record<CloseReason, string> = {
  reverted: 'Reverted',
  overwritten: 'Overwritten by a change',
  'restored-by-hand': 'Restored outside Plumbline',
  superseded: 'Replaced by newer drift',
  released: 'No longer part of the load balancer',
  accepted: 'Accepted',
  ignored: 'Ignored',
  'matches-code': 'Now matches the code',
  expected: 'Accepted as an expected writer’s change',
  noted: 'A new field appeared',
};

/** Why a drift closed, with a link to the change that closed it. */
export function DriftClosing({ event }: { event: EventBrief }): ReactNode {
  const words = event.reason ? REASONS[event.reason] : 'Closed';
  return event.changeId ? (
    <Link href={urls.change(event.changeId)} className="link">
      {words}
    </Link>
  ) : (
    words
  );
}
