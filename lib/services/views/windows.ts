import type { Time } from '@/lib/model/time';
import type { Weekday } from '@/lib/records/windows';
import type { Permission } from './common';
import type { ProjectRef } from './projects';

/** After this long, a set time has passed for good. */
export const LATEST_START_MINUTES = 15;

type Common = {
  id: string;
  /** Absent where it covers all projects. */
  project?: ProjectRef;
  timeZone: string;
  /** When it applies, in words. */
  when: string;
  createdByName: string;
  /** An edit that sends it is refused if somebody else's came first. */
  version: string;
  mayManage: Permission;
};

export type FreezeView = Common & { reason: string; startsAt: Time; endsAt?: Time; isInForce: boolean };

export type WeeklyWindowView = Common & { name: string; days: Weekday[]; opens: string; closes: string };

/** Why no apply can start. `message` says until when, too. */
export type ClosureView = { kind: 'freeze' | 'weekly'; message: string; until?: Time };

/** Projects that are closed for the same reason, and until the same time. */
export type ClosedProjects = ClosureView & { projects: ProjectRef[] };

export type WindowsView = { freezes: FreezeView[]; windows: WeeklyWindowView[]; closed: ClosedProjects[] };

export type ScheduleView = {
  at: Time;
  timeZone: string;
  /** Both, in words. */
  when: string;
  setByName: string;
  /** A freeze or a window that has been set since, and that will stop it. */
  obstacle?: string;
};

/** What the page of a change or a batch says of time. */
export type Timing = {
  /** Present while its time is still to come, and after it was missed. */
  schedule?: ScheduleView;
  /** Why it cannot start now. */
  closure?: ClosureView;
  maySchedule: Permission;
  mayUnschedule: Permission;
};
