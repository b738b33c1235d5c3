import type { Member, TeamRule } from '@/lib/change/team-rules';
import type { Permission } from './common';
import type { ProjectRef } from './projects';

/** With no project, it is for all of them. */
type Scoped = { project?: ProjectRef; mayManage: Permission; version: string };

export type RuleView = TeamRule &
  Scoped & {
    /** The rule in words. */
    summary: string;
    /** The reader's projects in which nobody in its group can approve. */
    noApproverIn: ProjectRef[];
  };

export type GroupView = Scoped & {
  id: string;
  name: string;
  size: number;
  /** For those who administer a project that can use it. */
  members?: (Member & { isDisabled: boolean })[];
};

/** Somebody who can be put in a group. Sandbox accounts and real people are never in the same one. */
export type Candidate = Member & { isDisabled: boolean; isSandbox: boolean };
