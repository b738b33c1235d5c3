import Link from 'next/link';
import type { ReactNode } from 'react';
import { ResourceName } from '@/components/change/resource-name';
import { ProjectName } from '@/components/project/project-name';
import { ActionButton } from '@/components/ui/action-button';
import { Badge } from '@/components/ui/badge';
import { Time } from '@/components/ui/time';
import type { ActionResult } from '@/components/ui/use-action';
import type { DriftView } from '@/lib/services/views/drift';
import { urls } from '@/lib/urls';
import { SeverityBadge } from './drift-badges';
import { DriftClosing } from './drift-closing';
import { DriftDifference } from './drift-difference';
import { Suspects } from './suspects';

interface DriftListProps {
  drifts: DriftView[];
  revert: (loadBalancerId: string, driftIds: string[]) => Promise<ActionResult>;
}

export function DriftList({ drifts, revert }: DriftListProps): ReactNode {
  return (
    <ul className="divide-y">
      {drifts.map((drift) => {
        const closing = drift.events.find(({ kind }) => kind === 'closed');
        return (
          <li key={drift.id} className="grid gap-2 px-4 py-3">
            <div className="flex flex-wrap items-center gap-2">
              {closing ? <Badge tone="success">Closed</Badge> : <SeverityBadge severity={drift.severity} />}
              <p className="min-w-0 flex-1 basis-48">
                <Link
                  href={urls.loadBalancer(drift.loadBalancer.id)}
                  prefetch={false}
                  className="link font-mono text-[13px] font-medium wrap-anywhere"
                >
                  {drift.loadBalancer.name}
                </Link>
                <span className="text-faint"> / </span>
                <ResourceName link={drift.resource} />
              </p>
              {!closing && (
                <ActionButton size="sm" action={revert.bind(null, drift.loadBalancer.id, [drift.id])}>
                  Revert…
                </ActionButton>
              )}
            </div>
            {!closing && drift.consequence && <p className="font-medium">{drift.consequence}</p>}
            <DriftDifference kind={drift.kind} change={drift} />
            <p className="text-muted text-xs">
              Found <Time at={drift.openedAt} /> in <ProjectName project={drift.project} /> · changed{' '}
              <Suspects suspects={drift.suspects} />
              {closing && (
                <>
                  {' · '}
                  <DriftClosing event={closing} /> <Time at={closing.at} />
                </>
              )}
            </p>
          </li>
        );
      })}
    </ul>
  );
}
