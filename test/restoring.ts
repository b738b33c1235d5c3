import fs from 'node:fs';
import path from 'node:path';
import { restoreBackup } from '@/lib/db/backup/restore';
import { backUp, db } from '@/lib/db/client';
import { settings } from '@/lib/settings';
import { temporaryFolder } from './storage';

/** Takes a backup, perhaps with a change running in it, and restores it. Gives what the restore reported. */
export async function restoreFromBackup(app, runningId?) {
  const folder = temporaryFolder();
  const file = path.join(folder, 'backup');
  // As an apply leaves it between two looks at a wait, when no job takes it.
  if (runningId)
    await db().change.update({
      where: { id: runningId },
      data: { status: 'applying', leaseOwner: 'another', leaseUntil: new Date(Date.now() + 600_000) },
    });
  await backUp(file);
  let restored;
  await app.restart({}, async (environment) => {
    restored = await restoreBackup(settings(environment), file, { replace: true, keepAccess: true });
  });
  fs.rmSync(folder, { recursive: true });
  return restored;
}
