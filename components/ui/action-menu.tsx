'use client';

import { lazy, Suspense, useState, type ReactNode } from 'react';
import { QuestionDialog, type ActionDialogProps, type Question } from './action-dialog';
import { MenuButton, type MenuPlace } from './menu-button';

const MoreMenu = lazy(async () => ({ default: (await import('./more-menu')).MoreMenu }));

export type MenuAction = Question & Pick<ActionDialogProps, 'trigger' | 'disabledReason'>;

/** A menu in which each item asks first, as an `ActionDialog` does. The menu's own code loads when it first opens. */
export function ActionMenu({ actions, row }: MenuPlace & { actions: MenuAction[] }): ReactNode {
  const [asked, setAsked] = useState<Question>();
  const [isWanted, setIsWanted] = useState(false);
  const button = <MenuButton row={row} onClick={() => setIsWanted(true)} />;
  if (!isWanted) return button;
  return (
    <>
      <Suspense fallback={button}>
        <MoreMenu
          defaultOpen
          row={row}
          items={actions.map(({ trigger, disabledReason, ...question }) => ({
            label: trigger,
            isDangerous: question.submitVariant === 'danger',
            disabledReason,
            onSelect: () => setAsked(question),
          }))}
        />
      </Suspense>
      {asked && <QuestionDialog question={asked} onClose={() => setAsked(undefined)} />}
    </>
  );
}
