import type { ScanFailure, ScanView } from '@/lib/services/views/projects';
import { db } from './client';
import type { Scan } from './generated/client';
import { json, type Typed } from './row';

export type ScanRow = Typed<Scan, { status: ScanView['status']; failures: ScanFailure[] }>;

export const findLastScan = (projectId: string, status?: ScanRow['status']): Promise<ScanRow | null> =>
  db().scan.findFirst({
    where: { projectId, status },
    orderBy: { startedAt: 'desc' },
  }) as Promise<ScanRow | null>;

export async function insertScan(
  scan: Pick<ScanRow, 'projectId' | 'status' | 'failures' | 'startedAt'>,
): Promise<void> {
  await db().scan.createMany({ data: { ...scan, failures: json(scan.failures) } });
}
