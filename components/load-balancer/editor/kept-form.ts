import { useMemo } from 'react';
import type { KeptForm } from '@/components/form/kept-fields';
import { keptInBrowser } from '@/components/shell/kept-in-browser';
import type { OwnDraftView } from '@/lib/services/views/drafts';
import { useEditor } from './editor-context';

/** For one of a draft's dialogs. */
export const keptForm = ({ id, browserKey }: OwnDraftView, name: string): KeptForm =>
  keptInBrowser('sessionStorage', `${name} ${id}`, browserKey);

export function useKeptForm(name: string): KeptForm {
  const { draft } = useEditor();
  return useMemo(() => keptForm(draft, name), [draft, name]);
}
