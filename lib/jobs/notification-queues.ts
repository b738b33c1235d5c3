import type { Queue } from './queue';

export const NOTIFICATION_QUEUES: Queue[] = [];
