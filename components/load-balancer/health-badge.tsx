import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { HealthState, OverallHealth, Verdict } from '@/lib/model/health';

export const HEALTH_WORDS: Record<HealthState, string> = {
  down: 'Down',
  empty: 'No endpoints',
  degraded: 'Degraded',
  unknown: 'Health unknown',
  // Its requests may still fail.
  healthy: 'Probes pass',
  unprobed: 'No health check',
};

const BY_REQUESTS: Partial<Record<HealthState, string>> = {
  down: 'Requests fail',
  degraded: 'Requests fail',
  healthy: 'Healthy',
};

const TONES: Record<HealthState, Tone> = {
  down: 'danger',
  empty: 'danger',
  degraded: 'warning',
  unknown: 'neutral',
  healthy: 'success',
  unprobed: 'neutral',
};

/** Of one service, or of a load balancer. */
export function HealthStateBadge({
  health,
  byRequests,
}: {
  health: Verdict & Partial<OverallHealth>;
  byRequests?: boolean;
}): ReactNode {
  const { state, detail, affected, services } = health;
  const isPartly = affected !== services && (state === 'down' || state === 'empty');
  return (
    <Badge tone={TONES[state]} dot={state !== 'unprobed'} title={detail}>
      {isPartly
        ? `${affected} of ${services} services ${state === 'down' ? 'down' : 'empty'}`
        : (byRequests && BY_REQUESTS[state]) || HEALTH_WORDS[state]}
    </Badge>
  );
}

export function HealthBadge({ healthy, total }: { healthy: number; total: number }): ReactNode {
  if (total === 0) return <Badge>none reported</Badge>;
  const tone = healthy === total ? 'success' : healthy === 0 ? 'danger' : 'warning';
  return <Badge tone={tone}>{`${healthy}/${total} healthy`}</Badge>;
}
