'use client';

import { Search } from 'lucide-react';
import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';
import type { PaletteProps } from './palette-dialog';

const PaletteDialog = lazy(async () => ({ default: (await import('./palette-dialog')).PaletteDialog }));

/** The button and the shortcut. The palette's own code loads when it first opens. */
export function CommandPalette(props: Omit<PaletteProps, 'close'>): ReactNode {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setOpen(true);
    }
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  }, []);
  return (
    <>
      <button
        type="button"
        aria-label="Find"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen(true)}
        className="text-muted hover:text-ink flex h-8 shrink-0 items-center gap-2 rounded-md border px-2 lg:mb-2"
      >
        <Search aria-hidden className="size-4" />
        <span className="max-lg:hidden">Find</span>
        <kbd aria-hidden className="text-faint ml-auto font-sans text-xs max-lg:hidden">
          Ctrl K
        </kbd>
      </button>
      <Suspense>{open && <PaletteDialog {...props} close={() => setOpen(false)} />}</Suspense>
    </>
  );
}
