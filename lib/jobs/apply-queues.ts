import { queueUnattendedChanges, runChange } from '@/lib/services/apply/run';
import type { Queue } from './queue';

export const APPLY_QUEUES: Queue[] = [
  { name: 'apply', workers: 4, work: runChange, schedule: queueUnattendedChanges },
];
