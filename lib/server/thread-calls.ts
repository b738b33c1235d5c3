import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { ProjectRow } from '@/lib/db/projects';
import type { EmulatorState } from '@/lib/emulator/server';
import type { JobQueue } from '@/lib/services/runtime';
import type { Settings } from '@/lib/settings';
import type { PackedError } from './packed-error';

export interface DatabaseThread {
  open(): Promise<void>;
  close(): Promise<void>;
}

export interface JobsThread extends JobQueue {
  start(): Promise<{ sandboxUrl: string }>;
  scan(project: ProjectRow): Promise<PackedError | undefined>;
  importSandbox(state: EmulatorState): void;
  stop(): Promise<void>;
}

/** For a thread's script: answers the page thread's calls. */
export function answerCalls<Calls extends object>(
  make: (settings: Settings, entrances: MessagePort[]) => Calls,
): void {
  const port = parentPort!;
  createBirpc(make(workerData.settings, workerData.entrances), {
    post: (reply) => port.postMessage(reply),
    on: (hear) => port.on('message', hear),
  });
}
