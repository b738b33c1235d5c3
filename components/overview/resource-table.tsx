import type { ReactNode } from 'react';
import { ResourceName } from '@/components/change/resource-name';
import { Cell, Table } from '@/components/ui/table';
import { ALL_COLLECTIONS } from '@/lib/model/collections';
import { lastSegment, partsOf, type Link } from '@/lib/model/link';
import { GoogleLink } from './google-link';

const depthOf = (link: Link): number => (ALL_COLLECTIONS as string[]).indexOf(partsOf(link).collection);

/** Resources from the frontend inwards. Only those in Google Cloud link to its console. */
export function ResourceTable({ links, inGoogle }: { links: Link[]; inGoogle: boolean }): ReactNode {
  return (
    <Table label="Resources" columns={['Resource', 'Scope', '[Links]']}>
      {links
        .toSorted((a, b) => depthOf(a) - depthOf(b))
        .map((link) => (
          <tr key={link}>
            <Cell>
              <ResourceName link={link} />
            </Cell>
            <Cell className="text-muted">{lastSegment(partsOf(link).scope)}</Cell>
            <Cell className="text-right whitespace-nowrap">
              {inGoogle && <GoogleLink link={link}>Google Cloud console</GoogleLink>}
            </Cell>
          </tr>
        ))}
    </Table>
  );
}
