import { setImmediate as breathe } from 'node:timers/promises';
import { storeScanIfQuiet } from '@/lib/db/scans';
import { digestOf } from '@/lib/db/snapshots';
import { batchesOf } from '@/lib/model/group-by';
import type { Reading } from './read-project';

const HASHED_AT_ONCE = 250;

/**
 * Most scans read everything and find it as it is stored. Such a scan only moves some times, so it is recorded with
 * one statement. False where there is, or may be, anything more to do: then nothing was stored. Whatever is
 * added to `recordScan` needs a case in quiet-scan.test.ts, which compares the two.
 */
export async function recordIfQuiet(projectId: string, reading: Reading): Promise<boolean> {
  const { startedAt, resources, failures, operations, operationsMissed = [], endpoints, regions } = reading;
  const isWhole = failures.length === 0 && operationsMissed.length === 0 && !reading.operationsByScope;
  if (!isWhole || !regions || operations?.length !== 0 || endpoints?.size !== 0) return false;
  const digests: string[] = [];
  for (const batch of batchesOf(resources, HASHED_AT_ONCE)) {
    digests.push(...batch.map((resource) => digestOf(resource)!));
    await breathe();
  }
  return storeScanIfQuiet({ projectId, startedAt, regions, digests });
}
