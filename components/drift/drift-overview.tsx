import Link from 'next/link';
import type { ReactNode } from 'react';
import { LastScan } from '@/components/project/last-scan';
import { ProjectName } from '@/components/project/project-name';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { capitalised } from '@/components/ui/words';
import { labelOfPath } from '@/lib/catalog/describe-value';
import { nounOf } from '@/lib/model/collections';
import type { DriftDashboard } from '@/lib/services/views/drift';
import { urls } from '@/lib/urls';

const STATES = [
  ['drifted', 'Drifted', 'text-warning'],
  ['unknown', 'Unknown', 'text-danger'],
  ['in-sync', 'In sync', 'text-success'],
] as const;

export function DriftCounts({ counts }: Pick<DriftDashboard, 'counts'>): ReactNode {
  return (
    <div className="grid h-full grid-cols-3 divide-x">
      {STATES.map(([state, label, colour]) => (
        <Link
          key={state}
          href={urls.loadBalancers({ drift: state })}
          prefetch={false}
          className="group grid content-center justify-items-center gap-1 py-6"
        >
          <span
            className={cn('text-4xl font-semibold tabular-nums', counts[state] > 0 ? colour : 'text-faint')}
          >
            {counts[state]}
          </span>
          <span className="text-muted group-hover:underline">{label}</span>
        </Link>
      ))}
    </div>
  );
}

export function MostChanged({ mostChanged }: Pick<DriftDashboard, 'mostChanged'>): ReactNode {
  return (
    <Card title="Most-changed fields" flush>
      {mostChanged.length === 0 && <p className="text-muted px-4 py-3">No field has drifted yet.</p>}
      <ol className="divide-y">
        {mostChanged.map(({ collection, path, count }) => (
          <li key={`${collection} ${path}`} className="flex justify-between gap-4 px-4 py-2.5">
            <span className="wrap-anywhere">
              <span className="text-muted">{capitalised(nounOf(collection))}: </span>
              {path ? labelOfPath(collection, path) : 'the whole resource'}
            </span>
            <span className="tabular-nums">{count}</span>
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function LastScans({ scans }: Pick<DriftDashboard, 'scans'>): ReactNode {
  return (
    <Card title="Last scans" flush>
      <ul className="divide-y">
        {scans.map(({ project, lastScan }) => (
          <li key={project.id} className="flex flex-wrap justify-between gap-x-4 gap-y-1 px-4 py-2.5">
            <ProjectName project={project} />
            <LastScan scan={lastScan} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
