'use client';

import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { OverrideFields, overridesIn } from '@/components/change/override-fields';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import type { Proposal } from '@/lib/change/stored';
import { replanAction } from '../actions';

interface PlanAgainProps {
  id: string;
  /** Those of the last plan, for a person who may give them again. */
  overrides: Proposal['overrides'];
  disabledReason?: string;
}

export function PlanAgain({ id, overrides, disabledReason }: PlanAgainProps): ReactNode {
  const label = (
    <>
      <RefreshCw aria-hidden /> Plan again
    </>
  );
  if (overrides.length === 0)
    return (
      <ActionButton variant="primary" disabledReason={disabledReason} action={() => replanAction(id, [])}>
        {label}
      </ActionButton>
    );
  return (
    <ActionDialog
      trigger={label}
      variant="primary"
      disabledReason={disabledReason}
      title="Override again?"
      description="An override is valid for one plan only. The new plan needs a new override, in your name."
      action={(values) => replanAction(id, overridesIn(values))}
      submit="Override and plan again"
    >
      <OverrideFields
        errors={overrides.flatMap(({ reason, problems }) => problems.map((one) => ({ ...one, reason })))}
      />
    </ActionDialog>
  );
}
