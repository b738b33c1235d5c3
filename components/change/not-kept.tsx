import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import type { PageQuery } from '@/components/ui/long-list';
import type { FieldChange } from '@/lib/diff/diff';
import { FieldChanges } from './field-changes';

export function NotKept({ changes, query }: { changes: FieldChange[]; query: PageQuery }): ReactNode {
  if (changes.length === 0) return null;
  return (
    <Card
      title="Not kept"
      description="The Compute API accepted these values, then ignored or rewrote them."
      className="border-warning/40"
      flush
    >
      <FieldChanges
        changes={changes}
        place={{ query, name: 'not-kept' }}
        sides={['Sent', 'Stored by Google']}
      />
    </Card>
  );
}
