import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import type { OwnerSign } from '@/lib/model/owner-signs';
import { describeLink } from '@/lib/model/resource';

export const signInWords = ({ resource, evidence }: OwnerSign): string =>
  `The ${describeLink(resource)} ${evidence}.`;

/** A warning for someone who is about to adopt what another tool seems to write. */
export function OwnerSigns({ signs }: { signs: OwnerSign[] }): ReactNode {
  if (signs.length === 0) return null;
  return (
    <Notice tone="warning" title={`${signs.map(({ tool }) => tool).join(' or ')} seems to manage it`}>
      {signs.map(signInWords).join(' ')} Remove it from that tool first, or each will undo the other’s
      changes.
    </Notice>
  );
}
