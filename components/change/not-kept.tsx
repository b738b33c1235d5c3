import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import type { FieldChange } from '@/lib/diff/diff';
import { FieldChanges } from './field-changes';

export function NotKept({ changes }: { changes: FieldChange[] }): ReactNode {
  if (changes.length === 0) return null;
  return (
    <Card
      title="Not kept"
      description="The Compute API accepted these values, then ignored or rewrote them."
      className="border-warning/40"
      flush
    >
      <FieldChanges changes={changes} sides={['Sent', 'Stored by Google']} />
    </Card>
  );
}
