import type { Time } from '@/lib/model/time';

export type ConnectionKind = 'sandbox' | 'google' | 'endpoint';

export type ScanFailure = { collection?: string; scope?: string; message: string };

export type ScanView = {
  status: 'complete' | 'partial' | 'failed';
  at: Time;
  failures: ScanFailure[];
  /** The next scan is long overdue. */
  isOverdue: boolean;
};

/** A load balancer or a project that could not be taken in, and why. */
export type Refused = { name: string; message: string };

/** How far the watching of a project's new load balancers has come. */
export type WatchReport = { done: number; total: number; refused: Refused[] };
