'use client';

import { useContext, useMemo, type ReactNode } from 'react';
import { keptInBrowser } from '@/components/shell/kept-in-browser';
import { ActionForm, type ActionFormProps } from '@/components/ui/action-form';
import { KeptFields, sendKept, type KeptForm } from './kept-fields';
import { BrowserKeyContext } from './browser-key';

/** For a form on a page. `name` tells it from the same form for another subject. */
export function usePageForm(name: string): KeptForm {
  const key = useContext(BrowserKeyContext);
  return useMemo(() => keptInBrowser('sessionStorage', name, key), [name, key]);
}

/** An `ActionForm` whose entries outlast a link, Back and a reload. */
export function PageForm({
  keptAs,
  action,
  children,
  ...rest
}: ActionFormProps & { keptAs: string }): ReactNode {
  const form = usePageForm(keptAs);
  return (
    <ActionForm {...rest} action={(values) => sendKept(form, () => action(values))}>
      <KeptFields form={form}>{children}</KeptFields>
    </ActionForm>
  );
}
