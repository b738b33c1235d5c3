import type { ReactNode } from 'react';
import { SelectField } from '@/components/ui/select-field';
import { SEVERITIES, type Severity } from '@/lib/records/drift';
import type { ChannelKind } from '@/lib/records/notifications';
import { ALL_TOPICS, defaultTopicsOf, TOPICS, type ChannelView } from '@/lib/services/views/notifications';

export const THRESHOLDS: Record<Severity, string> = {
  critical: 'Critical only',
  high: 'High and critical',
  medium: 'Medium and higher',
  low: 'Every severity',
};

export const KINDS = { slack: 'Slack', webhook: 'Signed webhook', pagerduty: 'PagerDuty' };

/** What a channel is told about. */
export function TopicFields({ kind, channel }: { kind: ChannelKind; channel?: ChannelView }): ReactNode {
  const topics = channel?.topics ?? defaultTopicsOf(kind);
  const isPager = kind === 'pagerduty';
  return (
    <>
      <fieldset>
        <legend className="mb-1.5 font-medium">Topics</legend>
        <div className="grid gap-x-4 sm:grid-cols-2">
          {ALL_TOPICS.filter((topic) => !isPager || topic !== 'recovered').map((topic) => (
            <label key={topic} className="flex h-7 items-center gap-2">
              <input
                type="checkbox"
                name={topic}
                defaultChecked={topics.includes(topic)}
                className="accent-accent size-4"
              />
              {TOPICS[topic]}
            </label>
          ))}
        </div>
        {isPager && (
          <p className="text-muted mt-1 text-xs">
            An unhealthy backend’s alert is resolved when it recovers. Resolve other alerts in PagerDuty.
            Reviews, approvals and applied changes are sent as change events, which page nobody.
          </p>
        )}
      </fieldset>
      <SelectField
        label="Severity of drift"
        name="leastSeverity"
        defaultValue={channel?.leastSeverity ?? 'low'}
        options={SEVERITIES.toReversed().map((severity) => [severity, THRESHOLDS[severity]])}
      />
    </>
  );
}
