import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Logo } from '@/components/shell/logo';

/** The address is the secret, so it goes into no index and no Referer header. */
export const metadata: Metadata = {
  title: 'Shared change',
  robots: { index: false, follow: false, noarchive: true },
  referrer: 'no-referrer',
};

export default function ShareLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <>
      <header className="bg-surface border-b">
        <div className="mx-auto flex h-12 max-w-300 items-center justify-between px-4 lg:px-8">
          <Logo />
          <p className="text-muted text-xs">Shared with you, read-only</p>
        </div>
      </header>
      <main className="mx-auto grid max-w-300 grid-cols-1 gap-5 px-4 pt-6 pb-16 lg:px-8">{children}</main>
    </>
  );
}
