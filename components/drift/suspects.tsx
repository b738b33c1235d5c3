import type { ReactNode } from 'react';
import { Mono } from '@/components/ui/mono';
import type { Suspect } from '@/lib/services/views/drift';

/** An operation names a resource and not a field, so several people are candidates and never a guess. */
export function Suspects({ suspects }: { suspects: Suspect[] }): ReactNode {
  const named = [...new Set(suspects.map(({ user, method }) => `${user ?? 'somebody'} (${method})`))];
  if (named.length === 0) return 'by someone unknown';
  return (
    <>
      {named.length === 1 ? 'by ' : 'by one of '}
      <Mono>{named.join(', ')}</Mono>
    </>
  );
}
