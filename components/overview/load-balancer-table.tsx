import type { ReactNode } from 'react';
import { Table } from '@/components/ui/table';
import type { LoadBalancerSummary } from '@/lib/services/views/load-balancers';
import { fewOf } from './first-few';
import { LoadBalancerRow } from './load-balancer-row';

export function LoadBalancerTable({ loadBalancers }: { loadBalancers: LoadBalancerSummary[] }): ReactNode {
  return (
    <Table
      label="Load balancers"
      columns={['Name', 'Type', 'Addresses', 'Hosts', 'State']}
      // A phone shows the name and the state.
      className="md:min-w-220 max-md:[&_tr>:not(:first-child,:last-child)]:hidden"
    >
      {loadBalancers.map((one) => (
        <LoadBalancerRow key={one.id} {...one} addresses={fewOf(one.addresses)} hosts={fewOf(one.hosts)} />
      ))}
    </Table>
  );
}
