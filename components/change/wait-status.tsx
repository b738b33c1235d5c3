import type { ReactNode } from 'react';
import { Time } from '@/components/ui/time';
import { TimeLeft } from '@/components/ui/time-left';
import type { WaitProgress } from '@/lib/services/views/runs';

/** What a running wait is waiting for, and for how much longer. */
export function WaitStatus({ wait }: { wait: WaitProgress }): ReactNode {
  const { message, note, endsAt, secondsLeft = 0, deadline, trouble } = wait;
  return (
    <p>
      {trouble?.awaitsDns
        ? 'It waits for the DNS records of a new certificate.'
        : trouble
          ? 'There is a problem that you may have to fix.'
          : message}{' '}
      {endsAt && (
        <>
          <strong className="font-medium">
            <TimeLeft until={endsAt} seconds={secondsLeft} />.
          </strong>{' '}
          {note}
        </>
      )}
      {deadline && (
        <>
          It stops waiting on <Time at={deadline} />.
        </>
      )}
    </p>
  );
}
