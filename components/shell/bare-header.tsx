import type { ReactNode } from 'react';
import { Logo } from './logo';

/** Says whose page this is, for one that can be shown with or without the console's navigation. */
export function BareHeader(): ReactNode {
  return (
    <header className="bg-surface flex h-12 items-center border-b px-4 in-[main]:hidden">
      <Logo />
    </header>
  );
}
