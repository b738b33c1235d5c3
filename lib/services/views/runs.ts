import type { FieldChange } from '@/lib/diff/diff';
import type { Time } from './common';

export type StepStatus = 'pending' | 'running' | 'waiting' | 'done' | 'failed';

export type StepError = { message: string; field?: string; moved?: FieldChange[] };

export type StepProgress = { status: StepStatus; startedAt?: Time; finishedAt?: Time; error?: StepError };

export type Outcome = {
  /** Why it is stale, failed or held up. */
  message?: string;
  /** Since when Google has not been answering. */
  awaySince?: Time;
  /** What changed between the proposal and the apply. */
  moved?: FieldChange[];
  /** `before` is what was asked for and `after` is what Google kept. */
  notKept?: FieldChange[];
  /** The number of the revision that it made. */
  revision?: number;
};
