'use client';

import type { ReactNode } from 'react';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { StateBadges } from '@/components/drift/drift-badges';
import { HealthStateBadge } from '@/components/load-balancer/health-badge';
import { CONNECTION_NAMES } from '@/components/project/project-name';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Time } from '@/components/ui/time';
import { typeName } from '@/lib/model/load-balancer-types';
import type { LoadBalancerSummary } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';

type First = { first?: string; more: number };
type RowProps = Omit<LoadBalancerSummary, 'addresses' | 'hosts'> & {
  address: First;
  host: First;
  hasProject: boolean;
};

function FirstOf({ first, more, className }: First & { className?: string }): ReactNode {
  return (
    first && (
      <p className={className}>
        <Mono>{first}</Mono>
        {more > 0 && <span className="text-muted whitespace-nowrap"> +{more}</span>}
      </p>
    )
  );
}

export function LoadBalancerRow(row: RowProps): ReactNode {
  const { id, name, title, project, type, region, address, host, health, openChanges, deletedAt } = row;
  const unprobed = health.state === 'healthy' ? health.services - health.affected : 0;
  return (
    <tr className="text-xs max-md:flex max-md:flex-wrap max-md:gap-x-2 max-md:gap-y-1 max-md:px-4 max-md:py-2 md:*:px-2 md:*:py-1.5">
      <td className="max-md:w-full md:pl-4!">
        <Link
          href={urls.loadBalancer(id)}
          title={title === name ? undefined : name}
          className="link font-mono text-[13px] font-medium wrap-anywhere"
        >
          {title}
        </Link>
      </td>
      <td className="whitespace-nowrap max-md:flex max-md:w-full max-md:items-center max-md:gap-2">
        {!deletedAt && (
          <>
            <HealthStateBadge health={health} />
            <p className="text-muted text-[11px]">
              {health.checkedAt && <Time at={health.checkedAt} />}
              {unprobed > 0 && ` · ${unprobed} with no health check`}
            </p>
          </>
        )}
      </td>
      {row.hasProject && (
        <td className="max-md:flex max-md:w-full max-md:gap-2">
          <Mono className="md:whitespace-nowrap">{project.name}</Mono>
          {project.connection !== 'google' && (
            <p className="text-muted">{CONNECTION_NAMES[project.connection]}</p>
          )}
        </td>
      )}
      <td className="max-md:hidden">
        {!deletedAt && typeName(type)}
        {type && !typeName(type).startsWith('Global') && <p className="text-muted">{region ?? 'Global'}</p>}
      </td>
      <td className="max-md:hidden">
        <FirstOf {...host} />
        <FirstOf {...address} className="text-muted" />
      </td>
      <td className="md:pr-4!">
        <div className="flex flex-wrap gap-1">
          <StateBadges {...row} />
          {openChanges.map((change) => (
            <Link key={change.id} href={urls.change(change.id)} title={change.title} className="flex">
              <ChangeStatusBadge status={change.status} waitsFor={change.waitsFor} />
            </Link>
          ))}
        </div>
      </td>
    </tr>
  );
}
