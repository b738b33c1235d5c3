import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import { DRAIN_STATES, type DrainState, type DrainSummary } from '@/lib/services/views/on-call';

/** None is green: a drain is a state to get out of again. */
const TONES: Record<DrainState, Tone> = {
  proposed: 'info',
  approved: 'info',
  frozen: 'danger',
  queued: 'info',
  draining: 'info',
  drained: 'warning',
  'drained-in-yours': 'warning',
  partly: 'danger',
  serving: 'danger',
  unknown: 'danger',
  undraining: 'info',
  ended: 'neutral',
  withdrawn: 'neutral',
};

export const DrainBadge = ({ drain: { state } }: { drain: DrainSummary }): ReactNode => (
  <Badge tone={TONES[state]} dot>
    {DRAIN_STATES[state]}
  </Badge>
);
