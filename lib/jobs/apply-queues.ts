import { queueUnattendedChanges, runChange } from '@/lib/services/apply/run';
import type { Queue } from './queue';

export const APPLY_QUEUES: Queue[] = [
  { name: 'apply', workers: 4, startsLater: true, work: runChange, schedule: queueUnattendedChanges },
];
