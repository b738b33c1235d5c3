import type { ReactNode } from 'react';
import { FirstFew } from '@/components/overview/load-balancer-table';
import { typeName } from '@/components/overview/type-name';
import { ActionButton } from '@/components/ui/action-button';
import { ButtonLink } from '@/components/ui/button-link';
import { Mono } from '@/components/ui/mono';
import { Cell, Table } from '@/components/ui/table';
import type { ActionResult } from '@/components/ui/use-action';
import type { Discovery } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';

type DiscoveredTableProps = Pick<Discovery, 'loadBalancers'> & {
  adopt: (key: string) => Promise<ActionResult<unknown>>;
};

export function DiscoveredTable({ loadBalancers, adopt }: DiscoveredTableProps): ReactNode {
  return (
    <Table
      label="Load balancers"
      columns={['Name', 'Type', 'Addresses', 'Resources', 'Managed', '[Actions]']}
      className="min-w-180"
    >
      {loadBalancers.map(({ key, name, type, addresses, resources, loadBalancerId }) => (
        <tr key={key}>
          <Cell>
            <Mono className="font-medium">{name}</Mono>
          </Cell>
          <Cell>{typeName(type)}</Cell>
          <Cell>
            <FirstFew values={addresses} />
          </Cell>
          <Cell>{resources.length}</Cell>
          <Cell>{loadBalancerId ? 'By Plumbline' : <span className="text-muted">Elsewhere</span>}</Cell>
          <Cell className="py-1.5 text-right">
            {loadBalancerId ? (
              <ButtonLink size="sm" href={urls.loadBalancer(loadBalancerId)} prefetch={false}>
                Open
              </ButtonLink>
            ) : (
              <ActionButton size="sm" variant="primary" action={adopt.bind(null, key)}>
                Adopt
              </ActionButton>
            )}
          </Cell>
        </tr>
      ))}
    </Table>
  );
}
