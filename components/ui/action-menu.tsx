'use client';

import { useState, type ReactNode } from 'react';
import { QuestionDialog, type ActionDialogProps, type Question } from './action-dialog';
import { MoreMenu, type MenuPlace } from './more-menu';

export type MenuAction = Question & Pick<ActionDialogProps, 'trigger' | 'disabledReason'>;

/** A menu in which each item asks first, as an `ActionDialog` does. */
export function ActionMenu({ actions, row }: MenuPlace & { actions: MenuAction[] }): ReactNode {
  const [asked, setAsked] = useState<Question>();
  return (
    <>
      <MoreMenu
        row={row}
        items={actions.map(({ trigger, disabledReason, ...question }) => ({
          label: trigger,
          isDangerous: question.submitVariant === 'danger',
          disabledReason,
          onSelect: () => setAsked(question),
        }))}
      />
      {asked && <QuestionDialog question={asked} onClose={() => setAsked(undefined)} />}
    </>
  );
}
