import type { ReactNode } from 'react';
import { DriftItem } from '@/components/drift/drift-item';
import type { User } from '@/lib/services/views/accounts';
import type { DriftView } from '@/lib/services/views/drift';
import { Decisions } from './decisions';

export function DriftList({
  user,
  drifts,
  inPlace,
}: {
  user: User;
  drifts: DriftView[];
  inPlace?: boolean;
}): ReactNode {
  return (
    <ul aria-label="Drift" className="divide-y">
      {drifts.map((drift) => (
        <DriftItem key={drift.id} drift={drift} inPlace={inPlace}>
          {!drift.closedAt && <Decisions user={user} drift={drift} />}
        </DriftItem>
      ))}
    </ul>
  );
}
