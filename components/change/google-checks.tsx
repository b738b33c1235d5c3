import type { Check } from '@/lib/change/stored';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';

const RESULTS = {
  passed: ['success', 'Passed'],
  failed: ['danger', 'Failed'],
  unknown: ['warning', 'Not known'],
} as const;

export function GoogleChecks({ checks }: { checks: Check[] }): ReactNode {
  if (checks.length === 0) return null;
  return (
    <Card title="Checks" description="Checked with Google Cloud when this change was proposed." flush>
      <ul className="divide-y">
        {checks.map(({ subject, result, detail }, index) => (
          <li key={index} className="flex break-inside-avoid items-start justify-between gap-3 px-4 py-2.5">
            <div className="min-w-0 wrap-anywhere">
              <p>{subject}</p>
              <p className="text-muted text-xs">{detail}</p>
            </div>
            <Badge tone={RESULTS[result][0]}>{RESULTS[result][1]}</Badge>
          </li>
        ))}
      </ul>
    </Card>
  );
}
