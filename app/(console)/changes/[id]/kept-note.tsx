'use client';

import { useEffect, useRef, type ComponentProps, type ReactNode } from 'react';
import { NoteField } from '@/components/ui/text-field';

interface KeptNoteProps extends ComponentProps<typeof NoteField> {
  /** Names the change, and what the text is for. */
  place: string;
  /** The texts in the change's history, which are no longer half-typed. */
  sent: string[];
}

/** A dialog's text, which outlasts a new version, closing and a reload, for as long as the tab is open. */
export function KeptNote({ place, sent, ...field }: KeptNoteProps): ReactNode {
  const ref = useRef<HTMLTextAreaElement>(null);
  const key = `note ${place}`;
  useEffect(() => {
    const kept = sessionStorage.getItem(key);
    if (kept && ref.current?.value === '' && !sent.includes(kept.trim())) ref.current.value = kept;
  }, [key, sent]);
  return (
    <NoteField
      {...field}
      ref={ref}
      data-kept
      onInput={({ currentTarget }) => sessionStorage.setItem(key, currentTarget.value)}
    />
  );
}
