'use client';

import type { ReactNode } from 'react';
import type { DriftBrief } from '@/components/drift/briefs';
import { ActionButton } from '@/components/ui/action-button';
import { ButtonLink } from '@/components/ui/button-link';
import { urls } from '@/lib/urls';
import { AcceptDialog } from './accept-dialog';
import { revertAction } from './actions';
import { DriftMenu } from './drift-menu';
import { Snoozing } from './snoozing';

interface DecisionsProps {
  /** What one write changed. */
  drifts: DriftBrief[];
  differences: ReactNode;
  /** The resource in words. */
  subject: string;
  /** The paths that can be ignored, each with its label. */
  scopes: [string, string][];
  notAnEditor?: string;
  notAnAdministrator?: string;
  mayTrustEverywhere: boolean;
}

/** What can be done about open drift. Made in the browser, or each row would carry their forms. */
export function Decisions({
  drifts,
  differences,
  subject,
  scopes,
  notAnEditor,
  notAnAdministrator,
  mayTrustEverywhere,
}: DecisionsProps): ReactNode {
  const [first] = drifts;
  const revertible = drifts.filter(({ whyNoRevert }) => !whyNoRevert);
  const waiting = revertible.every(({ revert }) => revert) ? revertible.at(0)?.revert : undefined;
  return (
    <>
      {waiting ? (
        <ButtonLink size="sm" href={urls.change(waiting.id)}>
          Open the revert
        </ButtonLink>
      ) : (
        <ActionButton
          size="sm"
          disabledReason={notAnEditor ?? (revertible.length > 0 ? undefined : first.whyNoRevert)}
          action={() =>
            revertAction(
              first.loadBalancer.id,
              revertible.map(({ id }) => id),
            )
          }
        >
          Revert…
        </ActionButton>
      )}
      <AcceptDialog drifts={drifts} trigger="Accept…" title="Accept this drift" disabledReason={notAnEditor}>
        {differences}
      </AcceptDialog>
      <Snoozing drifts={drifts} disabledReason={notAnEditor} />
      <DriftMenu
        mayTrustEverywhere={mayTrustEverywhere}
        drift={first}
        subject={subject}
        scopes={scopes}
        disabledReason={notAnAdministrator}
      />
    </>
  );
}
