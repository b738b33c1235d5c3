'use client';

import { CircleAlert, DatabaseZap } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { BareHeader } from '@/components/shell/bare-header';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Mono } from '@/components/ui/mono';
import { urls } from '@/lib/urls';

const POLL_MS = 2_000;

/** Why the console cannot serve pages, if it can't. Once it can again, the page loads again. */
function useOutage(): string | undefined {
  const [outage, setOutage] = useState<string>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    let isShown = true;
    async function poll(wasAway: boolean): Promise<void> {
      const health: { ok: boolean; message?: string } = await fetch(urls.health())
        .then((reply) => reply.json())
        .catch(() => ({ ok: false, message: 'The console is not responding.' }));
      if (!isShown) return;
      if (health.ok) return wasAway ? window.location.reload() : undefined;
      setOutage(health.message);
      timer = setTimeout(poll, POLL_MS, true);
    }
    void poll(false);
    return () => {
      isShown = false;
      clearTimeout(timer);
    };
  }, []);
  return outage;
}

export default function ErrorPage({ error }: { error: Error & { digest?: string } }): ReactNode {
  const outage = useOutage();
  return (
    <>
      <BareHeader />
      <div role="alert">
        {outage ? (
          <EmptyState isPage icon={DatabaseZap} title={outage}>
            Nothing stored is lost, and applies continue from where they stopped. This page reloads
            automatically.
          </EmptyState>
        ) : (
          <EmptyState
            isPage
            icon={CircleAlert}
            title="This page could not be shown"
            action={<Button onClick={() => window.location.reload()}>Try again</Button>}
          >
            Applies and scans run separately, so they continue.
            {error.digest && (
              <>
                {' '}
                The console’s log has the cause under <Mono>{error.digest}</Mono>.
              </>
            )}
          </EmptyState>
        )}
      </div>
    </>
  );
}
