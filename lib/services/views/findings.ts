import type { CheckName, FindingSeverity } from '@/lib/findings/checks';
import type { Link } from '@/lib/model/link';
import type { Writer } from '@/lib/model/owner-signs';
import type { Time } from '@/lib/model/time';
import type { FindingDetails, FindingState } from '@/lib/records/findings';
import type { Permission } from './common';
import type { ProjectRef } from './projects';

/** A finding, or something that could not be checked. That has no severity, and may have no check and no resource. */
export type FindingView = Pick<FindingDetails, 'message' | 'fix' | 'loadBalancers' | 'snippet'> & {
  id: string;
  state: FindingState;
  check?: CheckName;
  severity?: FindingSeverity;
  project: ProjectRef;
  resource?: Link;
  writer: Writer;
  since: Time;
  /** What Plumbline would do to fix it, in words that follow "It will". */
  remedy?: string;
  /** The load balancer that the reader can adopt, so that Plumbline can fix it. */
  adoptable?: FindingDetails['adoptable'];
  /** The open batch that will fix it. */
  batchId?: string;
  waiver?: { id: string; reason: string; userName: string; expiresAt: Time };
  may: Record<'fix' | 'waive', Permission>;
};

export type FindingCounts = {
  states: Record<FindingState, number>;
  /** In the state that was asked for, whichever check was. */
  checks: Partial<Record<CheckName, number>>;
  projects: number;
  /** Projects that have changed since their last check, or were never checked. */
  projectsBehind: number;
  /** Projects whose next scan is overdue. */
  projectsOverdue: number;
};
