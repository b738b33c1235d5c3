import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import { Time } from '@/components/ui/time';
import type { LiveCheck } from '@/lib/journey/live';
import { RiskNotices, Sentences, UncheckedNotice } from './risk-notices';

/** What Google said about the backends and certificates that a change relies on. Nothing where it relies on none. */
export function LiveFindings({
  live,
  action,
}: {
  live: LiveCheck | undefined;
  action?: ReactNode;
}): ReactNode {
  if (!live) return <p className="text-muted text-xs">Live health and certificates were not checked.</p>;
  const { checkedAt, risks, facts, unchecked } = live;
  if (risks.length + facts.length + unchecked.length === 0) return null;
  return (
    <section aria-label="Live status" className="grid gap-3 border-t pt-3">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Activity aria-hidden className="text-muted size-4" />
        <h3 className="font-medium">Live status</h3>
        <p className="text-muted mr-auto text-xs">
          Checked <Time at={checkedAt} />
        </p>
        {action}
      </div>
      <RiskNotices risks={risks} />
      {facts.length > 0 && <Sentences sentences={facts.map(({ message }) => message)} />}
      <UncheckedNotice unchecked={unchecked.map(({ message }) => message)} />
    </section>
  );
}
