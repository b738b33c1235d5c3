import { useEffect, useRef, useState } from 'react';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { StateBefore } from '@/lib/validation/verdict';
import type { DraftRisks, RiskQuestion } from './risks.worker';

const PAUSE_MS = 250;

const FAILED: DraftRisks = {
  risks: [],
  unchecked: [],
  obstacle: 'Risks could not be checked here. The review will show them.',
};

type Answer = DraftRisks & { document: LoadBalancerDocument };

/**
 * Plans the draft on a thread of its own, after each pause in typing: a large URL map takes a second. The last answer
 * stays until the next has come, and `isCurrent` says whether it is for this document.
 */
export function useRisks(
  document: LoadBalancerDocument | undefined,
  before: StateBefore,
): (DraftRisks & { isCurrent: boolean }) | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const thread = useRef<{ worker: Worker; knows?: StateBefore; isBusy?: boolean }>(undefined);

  useEffect(
    () => () => {
      thread.current?.worker.terminate();
      thread.current = undefined;
    },
    [],
  );

  // While the thread is busy nothing is sent. Its answer runs this again, for the document as it is by then.
  useEffect(() => {
    if (!document || answer?.document === document || thread.current?.isBusy) return;
    const timer = setTimeout(() => {
      const own = (thread.current ??= { worker: new Worker(new URL('./risks.worker.ts', import.meta.url)) });
      const settle = (risks: DraftRisks): void => {
        own.isBusy = false;
        setAnswer({ ...risks, document });
      };
      own.worker.onmessage = ({ data }: MessageEvent<DraftRisks>) => settle(data);
      own.worker.onerror = (event) => {
        event.preventDefault();
        own.worker.terminate();
        thread.current = undefined;
        settle(FAILED);
      };
      own.worker.postMessage({
        document,
        before: own.knows === before ? undefined : before,
      } satisfies RiskQuestion);
      Object.assign(own, { knows: before, isBusy: true });
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [document, before, answer]);

  return answer && { ...answer, isCurrent: answer.document === document };
}
