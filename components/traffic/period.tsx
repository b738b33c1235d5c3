import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { Segmented } from '@/components/ui/tabs';
import { Time } from '@/components/ui/time';
import { ALL_RANGES, type Range } from '@/lib/model/traffic';

export type ChosenPeriod = { range?: Range; until?: string };

/** What an address asks for. Anything that is not valid means the last hour. */
export function periodIn({ range, until = '' }: Record<string, string | undefined>): ChosenPeriod {
  const end = /^\d{4}-.*(Z|[+-]\d\d:\d\d)$/.test(until) ? Date.parse(until) : NaN;
  return {
    range: ALL_RANGES.find((known) => known === range),
    until: end < Date.now() ? new Date(end).toISOString() : undefined,
  };
}

export function PeriodPicker({
  period: { range = '1h', until },
  hrefOf,
}: {
  period: ChosenPeriod;
  hrefOf(period: ChosenPeriod): string;
}): ReactNode {
  return (
    <>
      {until && (
        <p className="text-muted text-xs">
          Until <Time at={until} /> ·{' '}
          <Link href={hrefOf({ range, until: undefined })} scroll={false} className="link">
            Go to now
          </Link>
        </p>
      )}
      <Segmented
        label="Range"
        options={ALL_RANGES.map((one) => ({
          label: one,
          href: hrefOf({ range: one, until }),
          current: one === range,
        }))}
      />
    </>
  );
}

export function Simulated(): ReactNode {
  return (
    <Badge title="This project is not in Google Cloud. These figures come from the emulator.">
      Simulated
    </Badge>
  );
}
