import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import type { Tone } from '@/components/ui/tone';
import {
  AUTO_UNDO_ASKED,
  undoInWords,
  verdictInWords,
  WATCH_TITLES,
  type WatchCheck,
  type WatchStatus,
} from '@/lib/change/watch';
import { countOf } from '@/lib/model/words';
import type { ChangeReport } from '@/lib/services/views/changes';

const TONES: Record<WatchStatus, Tone> = {
  watching: 'info',
  worse: 'danger',
  'no-worse': 'success',
  'partly-checked': 'neutral',
  'not-checked': 'warning',
  undone: 'neutral',
};

const ORDER: WatchCheck['verdict'][] = ['worse', 'too-little', 'fine'];
const VERDICT_TONES = { worse: 'danger', 'too-little': 'neutral', fine: 'success' } as const;

/** The request for an automatic undo, and then what the watch has found. `undo` is the button that proposes one. */
export function AfterApply({ change, undo }: { change: ChangeReport; undo?: ReactNode }): ReactNode {
  const { watch, autoUndo, status: changeStatus } = change;
  if (!watch) {
    if (!autoUndo) return null;
    return changeStatus === 'applied' ? (
      <Notice tone="warning" title="This change was not checked after the apply">
        Its author asked for an automatic undo, but checks after an apply were turned off on this console.
      </Notice>
    ) : (
      <Notice title="Its author asks for an automatic undo">
        {AUTO_UNDO_ASKED} Approving this version approves that too.
      </Notice>
    );
  }
  const { status, checks, minutes, until, lookedAt, afterUndo } = watch;
  const isForAPerson = status === 'worse' && (!watch.undo || watch.undo.status === 'left');
  return (
    <Notice
      role="region"
      aria-label="After the apply"
      tone={afterUndo?.status === 'no-worse' ? 'warning' : TONES[status]}
      title={WATCH_TITLES[status]}
    >
      <div className="grid gap-2">
        {status === 'watching' && (
          <p>
            Until <Time at={until} />, plus Cloud Monitoring’s delay. {autoUndo && AUTO_UNDO_ASKED}
          </p>
        )}
        <Checks status={status} checks={checks} />
        {watch.undo && <p className="font-medium">{undoInWords(watch.undo, afterUndo)}</p>}
        {afterUndo && <Checks {...afterUndo} />}
        {isForAPerson && undo && <div className="print:hidden">{undo}</div>}
        <p className="text-muted text-xs">
          The time after the apply is compared with the {countOf(minutes, 'minute')} before it, so a
          difference may have another cause. Latency is not compared.
          {lookedAt && (
            <>
              {' '}
              Last check: <Time at={lookedAt} />.
            </>
          )}
        </p>
      </div>
    </Notice>
  );
}

function Checks({ status, checks }: { status: WatchStatus; checks: WatchCheck[] }): ReactNode {
  if (checks.length === 0) return null;
  return (
    <ul className="grid gap-3 py-1 sm:gap-1.5">
      {checks
        .toSorted((a, b) => ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict))
        .map(({ subject, verdict, detail }, index) => (
          <li
            key={index}
            className="grid justify-items-start gap-x-2 gap-y-1 sm:grid-cols-[7rem_1fr] sm:items-baseline"
          >
            <Badge tone={VERDICT_TONES[verdict]}>{verdictInWords(verdict, status)}</Badge>
            <span>
              <span className="font-medium">{subject}.</span> {detail}
            </span>
          </li>
        ))}
    </ul>
  );
}
