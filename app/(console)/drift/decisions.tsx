'use client';

import type { ReactNode } from 'react';
import type { DriftBrief } from '@/components/drift/briefs';
import { ActionButton } from '@/components/ui/action-button';
import { AcceptDialog } from './accept-dialog';
import { revertAction } from './actions';
import { IgnoreDialog, Snoozing } from './put-off';

interface DecisionsProps {
  drift: DriftBrief;
  difference: ReactNode;
  /** The resource in words. */
  subject: string;
  /** The paths that can be ignored, each with its label. */
  scopes: [string, string][];
  notAnEditor?: string;
  notAnAdministrator?: string;
}

/** The four things that can be done about one open drift. Made in the browser, or each row would carry their forms. */
export function Decisions({
  drift,
  difference,
  subject,
  scopes,
  notAnEditor,
  notAnAdministrator,
}: DecisionsProps): ReactNode {
  return (
    <>
      <ActionButton
        size="sm"
        disabledReason={notAnEditor ?? drift.whyNoRevert}
        action={() => revertAction(drift.loadBalancer.id, [drift.id])}
      >
        Revert…
      </ActionButton>
      <AcceptDialog drifts={[drift]} trigger="Accept…" disabledReason={notAnEditor}>
        {difference}
      </AcceptDialog>
      <Snoozing drift={drift} disabledReason={notAnEditor} />
      <IgnoreDialog drift={drift} subject={subject} scopes={scopes} disabledReason={notAnAdministrator} />
    </>
  );
}
