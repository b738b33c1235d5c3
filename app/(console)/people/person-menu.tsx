'use client';

import { useState, type ReactNode } from 'react';
import { SecretQuestionDialog, type SecretQuestion } from '@/components/account/secret-dialog';
import { QuestionDialog } from '@/components/ui/action-dialog';
import { MoreMenu } from '@/components/ui/more-menu';
import { inviteAgainAction, setDisabledAction } from './actions';

type PersonMenuProps = { id: string; name: string; isSelf: boolean; link: SecretQuestion['result'] };

export function PersonMenu({ id, name, isSelf, link }: PersonMenuProps): ReactNode {
  const [asked, setAsked] = useState<'reset' | 'disable'>();
  const close = (): void => setAsked(undefined);
  return (
    <>
      <MoreMenu
        row={name}
        items={[
          {
            label: 'Reset sign-in…',
            disabledReason: isSelf ? 'Change your own password on the Account page.' : undefined,
            onSelect: () => setAsked('reset'),
          },
          { label: 'Disable…', isDangerous: true, onSelect: () => setAsked('disable') },
        ]}
      />
      {asked === 'reset' && (
        <SecretQuestionDialog
          onClose={close}
          question={{
            title: `Reset how ${name} signs in`,
            description:
              'Use this for an expired invitation, a forgotten or stolen password, or a new identity at your provider. They are signed out immediately, and their password, API tokens and earlier link stop working.',
            action: inviteAgainAction.bind(null, id),
            submit: 'Reset',
            result: link,
          }}
        />
      )}
      {asked === 'disable' && (
        <QuestionDialog
          onClose={close}
          question={{
            title: `Disable ${name}?`,
            description:
              'They are signed out immediately, their API tokens are revoked, and their reviews of open changes stop counting. Their history stays.',
            action: setDisabledAction.bind(null, id, true),
            submit: 'Disable',
            submitVariant: 'danger',
          }}
        />
      )}
    </>
  );
}
