import type { ReactNode } from 'react';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { DriftStatusBadge, WatchedBadge } from '@/components/drift/drift-badges';
import { ProjectName } from '@/components/project/project-name';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Cell, Table } from '@/components/ui/table';
import type { LoadBalancerSummary } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { typeName } from './type-name';

const SHOWN = 2;

export function LoadBalancerTable({ loadBalancers }: { loadBalancers: LoadBalancerSummary[] }): ReactNode {
  return (
    <Table
      label="Load balancers"
      columns={['Name', 'Type', 'Addresses', 'Hosts', 'State']}
      // A phone shows the name and the state.
      className="md:min-w-220 max-md:[&_tr>:not(:first-child,:last-child)]:hidden"
    >
      {loadBalancers.map(
        ({
          id,
          name,
          mode,
          project,
          type,
          region,
          addresses,
          hosts,
          drift,
          openChanges,
          deletedAt,
          forgotten,
        }) => (
          <tr key={id}>
            <Cell>
              <Link href={urls.loadBalancer(id)} className="link font-mono font-medium wrap-anywhere">
                {name}
              </Link>
              <p className="text-muted text-xs">
                <ProjectName project={project} />
              </p>
            </Cell>
            <Cell>
              {deletedAt ? <span className="text-faint">–</span> : typeName(type)}
              {type && <p className="text-muted text-xs">{region ?? 'Global'}</p>}
            </Cell>
            <Cell className="whitespace-nowrap">
              <FirstFew values={addresses} />
            </Cell>
            <Cell className="min-w-64">
              <FirstFew values={hosts} />
            </Cell>
            <Cell>
              <div className="flex flex-wrap gap-1.5">
                {deletedAt ? (
                  <Badge dot>{forgotten ? 'Forgotten' : 'Deleted'}</Badge>
                ) : (
                  <DriftStatusBadge drift={drift} />
                )}
                {mode === 'watched' && !deletedAt && <WatchedBadge />}
                {openChanges.map((change) => (
                  <Link key={change.id} href={urls.change(change.id)} title={change.title} className="flex">
                    <ChangeStatusBadge status={change.status} />
                  </Link>
                ))}
              </div>
            </Cell>
          </tr>
        ),
      )}
    </Table>
  );
}

export function FirstFew({ values }: { values: string[] }): ReactNode {
  if (values.length === 0) return <span className="text-faint">–</span>;
  return (
    <>
      {values.slice(0, SHOWN).map((value) => (
        <Mono key={value} className="block">
          {value}
        </Mono>
      ))}
      {values.length > SHOWN && <span className="text-muted text-xs">and {values.length - SHOWN} more</span>}
    </>
  );
}
