'use client';

import NextLink, { useLinkStatus } from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import { createPortal } from 'react-dom';

function LoadingBar(): ReactNode {
  const { pending } = useLinkStatus();
  return (
    pending &&
    createPortal(
      <div role="progressbar" aria-label="Loading the page" className="loading-bar" />,
      document.body,
    )
  );
}

/** Every page is made when it is asked for, so nothing is fetched ahead, and a slow page shows that it is coming. */
export function Link({ children, ...props }: Omit<ComponentProps<typeof NextLink>, 'prefetch'>): ReactNode {
  return (
    <NextLink {...props} prefetch={false}>
      {children}
      <LoadingBar />
    </NextLink>
  );
}
