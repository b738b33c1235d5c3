'use client';

import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Mono } from '@/components/ui/mono';

export default function ErrorPage({ error }: { error: Error & { digest?: string } }): ReactNode {
  return (
    <EmptyState
      icon={CircleAlert}
      title="This page could not be shown"
      action={<Button onClick={() => window.location.reload()}>Try again</Button>}
    >
      Applies and scans run apart from pages, so they carry on.
      {error.digest && (
        <>
          {' '}
          The console’s log has the cause under <Mono>{error.digest}</Mono>.
        </>
      )}
    </EmptyState>
  );
}
