import { hostname } from 'node:os';
import { outageOf, OUTAGES } from '@/lib/db/outage';
import { deleteReplica, REPLICA_SILENCE_MS, reportReplica } from '@/lib/db/replicas';
import { repeat } from '@/lib/jobs/repeat';
import { log } from '@/lib/log';
import { runtime } from '@/lib/services/runtime';
import { RELEASE } from '@/lib/settings';

/** Shows this console to the others, and logs when the database goes and comes back. Returns what stops it. */
export async function startHeartbeat(): Promise<() => Promise<void>> {
  const { settings, keys } = runtime();
  const replica = {
    // An embedded database has one console, whose row takes the place of any that a crash left.
    id: settings.databaseUrl ? crypto.randomUUID() : 'embedded',
    host: `${hostname()}:${settings.port}`,
    version: RELEASE,
    runsJobs: settings.only !== 'web',
    keyId: keys.id,
  };
  await reportReplica(replica);
  let wasAway = false;
  const stop = repeat(REPLICA_SILENCE_MS / 3, async () => {
    try {
      await reportReplica(replica);
      if (wasAway) log.info('The database answers again.');
      wasAway = false;
    } catch (error) {
      if (!wasAway)
        log.error(error, `${OUTAGES[outageOf(error) ?? 'away']} Work resumes when that is fixed.`);
      wasAway = true;
    }
  });
  return async () => {
    await stop();
    // Left behind, the row lapses by itself.
    await deleteReplica(replica.id).catch(() => undefined);
  };
}
