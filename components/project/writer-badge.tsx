import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Writer } from '@/lib/model/owner-signs';

const MEANINGS: Partial<Record<Writer, string>> = {
  Plumbline: 'It is changed through Plumbline.',
  Unknown: 'Nothing shows which tool manages it. It may have been created by hand.',
};

export const whyOnlyWatched = (writer: Writer): string =>
  writer === 'GKE'
    ? 'GKE manages it. Change it in Kubernetes.'
    : 'Plumbline only watches it. Adopt it on its Settings tab to change it here.';

export function WriterBadge({ writer }: { writer: Writer }): ReactNode {
  return (
    <Badge title={MEANINGS[writer] ?? `${writer} seems to manage it, so change it there.`}>
      {writer === 'Unknown' ? 'No known tool' : `Managed by ${writer}`}
    </Badge>
  );
}
