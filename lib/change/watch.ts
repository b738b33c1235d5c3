import type { Comparison } from '@/lib/canary/compare';
import type { Reading } from '@/lib/canary/health-after';
import type { FieldChange } from '@/lib/diff/diff';
import { normalItem } from '@/lib/diff/normalise';
import { sameJson } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { describeLink } from '@/lib/model/resource';
import { inUtc, type Time } from '@/lib/model/time';
import { placeOf } from '@/lib/plan/problems';
import type { Plan } from '@/lib/plan/types';
import type { ChangeKind } from './life';

/** An undo or a rollback is not watched, so one undo never causes another. */
export const WATCHED_KINDS: ChangeKind[] = ['create', 'edit', 'revert'];

export const WATCH_TITLES = {
  watching: 'Watching health and errors',
  worse: 'Things got worse after this change',
  'no-worse': 'Health and errors were no worse',
  'partly-checked': 'Health and errors were only partly checked',
  'not-checked': 'Health and errors could not be checked',
  undone: 'The watch ended early, because the change was undone',
};

export type WatchStatus = keyof typeof WATCH_TITLES;

export const WATCH_STATUSES = Object.keys(WATCH_TITLES) as WatchStatus[];

export type WatchCheck = Pick<Comparison, 'verdict' | 'detail'> & { subject: string };

/** `left` is for a person to decide, and `reason` says why. */
export type AutomaticUndo = {
  status: 'pending' | 'started' | 'applied' | 'left';
  changeId?: string;
  reason?: string;
};

/** How one period compares with the time before the change. */
export type Findings = { status: WatchStatus; checks: WatchCheck[]; healthAfter: Record<Link, Reading[]> };

export type WatchRecord = {
  /** Just before the apply's first call. */
  beganAt: Time;
  /** How long it is watched, and how long a time before it is compared. */
  minutes: number;
  healthBefore: Record<Link, Reading>;
  healthAfter: Record<Link, Reading[]>;
  checks: WatchCheck[];
  lookedAt?: Time;
  undo?: AutomaticUndo;
  /** The time after the automatic undo, once that is applied. */
  afterUndo?: Findings;
};

export function watchStatusOf(checks: WatchCheck[], isOver: boolean): WatchStatus {
  const count = (wanted: WatchCheck['verdict']): number =>
    checks.filter(({ verdict }) => verdict === wanted).length;
  if (count('worse') > 0) return 'worse';
  if (!isOver) return 'watching';
  if (count('fine') === 0) return 'not-checked';
  return count('fine') < checks.length ? 'partly-checked' : 'no-worse';
}

export const AUTO_UNDO_ASKED =
  'If health or errors get worse after the apply, Plumbline undoes this change with no further review.';

const AFTER_UNDO: Partial<Record<WatchStatus, string>> = {
  watching: 'It is checking whether that helped.',
  worse: 'That did not help: things are still worse than before the change.',
  'no-worse': 'Since then, health and errors have been no worse than before the change.',
  'partly-checked': 'It could only partly check whether that helped.',
  'not-checked': 'It could not check whether that helped.',
};

export function undoInWords({ status, reason }: AutomaticUndo, after?: WatchView['afterUndo']): string {
  const result = (after && AFTER_UNDO[after.status]) ?? 'It has not checked whether that helped.';
  return {
    pending: `Plumbline is preparing the automatic undo. ${reason ?? ''}`.trim(),
    started: 'Plumbline is undoing it, as its author asked.',
    applied: `Plumbline undid it, as its author asked. ${result}`,
    left: `It was not undone automatically, so a person must decide. ${reason}`,
  }[status];
}

/** A whole resource is listed with what the server adds, so only its presence is compared. */
function isOpposite(done: FieldChange, back: FieldChange): boolean {
  if (done.resource !== back.resource || done.path !== back.path) return false;
  const essence = (value: FieldChange['before']) =>
    done.path === '' ? value !== undefined : (normalItem(done, value) ?? null);
  return (
    sameJson(essence(done.before), essence(back.after)) && sameJson(essence(done.after), essence(back.before))
  );
}

/** Why an undo is more, or less, than the reverse of what the reviewers saw. */
export function whyNoPlainReverse(original: Plan, undo: Plan): string | undefined {
  const field = undo.changes.find((back) => !original.changes.some((done) => isOpposite(done, back)));
  if (field) return `The undo would change ${placeOf(field)} in a way that was not reviewed.`;
  const written = new Set(original.steps.map(({ resource }) => resource));
  const step = undo.steps.find(({ wait, resource }) => !wait && !written.has(resource));
  if (step) return `The undo would write to ${describeLink(step.resource)}, which this change did not.`;
  const loss = undo.risks.find(({ kind }) => kind === 'cannot-restore');
  return loss && `The undo cannot fully restore ${describeLink(loss.resource)}.`;
}

export function verdictInWords(verdict: WatchCheck['verdict'], status: WatchStatus): string {
  const isEarly = status === 'watching';
  if (verdict === 'too-little') return isEarly ? 'Not known yet' : 'Not known';
  return verdict === 'worse' ? 'Worse' : isEarly ? 'No worse yet' : 'No worse';
}

export type WatchView = Pick<WatchRecord, 'minutes' | 'checks' | 'lookedAt' | 'undo'> & {
  status: WatchStatus;
  /** The end of the watched time. The last check comes after Monitoring's delay. */
  until: Time;
  afterUndo?: Pick<Findings, 'status' | 'checks'>;
};

/** For the command line and Markdown. */
export function watchLines({ watch, autoUndo }: { watch?: WatchView; autoUndo?: boolean }): string[] {
  const asked = autoUndo ? [`Its author asks for an automatic undo. ${AUTO_UNDO_ASKED}`] : [];
  if (!watch) return asked;
  const { status, until, undo, afterUndo } = watch;
  const linesOf = (period: Pick<Findings, 'status' | 'checks'>): string[] =>
    period.checks.map(
      ({ subject, verdict, detail }) => `${verdictInWords(verdict, period.status)}: ${subject}. ${detail}`,
    );
  return [
    ...(status === 'watching'
      ? [`${WATCH_TITLES.watching} until ${inUtc(new Date(until))}.`, ...asked]
      : [`${WATCH_TITLES[status]}.`]),
    ...linesOf(watch),
    ...(undo ? [undoInWords(undo, afterUndo)] : []),
    ...(afterUndo ? linesOf(afterUndo) : []),
  ];
}
