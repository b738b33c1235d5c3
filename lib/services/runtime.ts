import type { ProjectRow } from '@/lib/db/projects';
import type { Gateway } from '@/lib/gcp/gateway';
import { processWide } from '@/lib/process-wide';
import type { Settings } from '@/lib/settings';
import type { Keys } from './secrets/keys';

export interface Runtime {
  settings: Settings;
  keys: Keys;
  /** Aborted when the console begins to stop. */
  stopping: AbortSignal;
  /** Set before that, while the requests in flight finish. */
  draining?: boolean;
  /** By connection, and by the account that it impersonates. */
  gateways: Map<string, Gateway>;
}

export interface JobQueue {
  queue(name: string, id: string, afterSeconds?: number): Promise<void>;
  /** In Prometheus's text format. */
  metrics(): Promise<string>;
}

export const runningConsole = processWide<Runtime>('console');
export const runningJobs = processWide<JobQueue>('job queue');
/** On a thread that serves pages: has the jobs' thread scan a project. */
export const runningScanner = processWide<(project: ProjectRow) => Promise<void>>('scanner');

export const runtime = (): Runtime => runningConsole.get();
export const jobs = (): JobQueue => runningJobs.get();
