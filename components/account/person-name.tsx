import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { PersonView } from '@/lib/services/views/accounts';

export function PersonName({ person: { name, email, status } }: { person: PersonView }): ReactNode {
  return (
    <>
      <p className="flex items-center gap-2 font-medium">
        {name}
        {status === 'invited' && <Badge tone="info">Invited</Badge>}
        {status === 'disabled' && <Badge>Disabled</Badge>}
      </p>
      <p className="text-muted text-xs">{email}</p>
    </>
  );
}
