import { storeLiveCheck } from '@/lib/db/changes';
import { named, some } from '@/lib/journey/finding';
import { worseThan } from '@/lib/journey/live';
import { MINUTE_MS } from '@/lib/model/time';
import { checkLive } from '../changes/live';
import { concludeFailed } from './conclude';
import type { Run } from './lease';

/**
 * A change can wait for hours: in the queue, at its first steps, or for a resume. Then what was live when somebody
 * started it says little. True where it has been stopped for a risk that nobody has accepted.
 */
export async function stopIfWorse(run: Run): Promise<boolean> {
  const { change, project } = run;
  const { live: accepted, passesRules, proposal } = change;
  // An emergency and a rollback are for when things are bad.
  if (passesRules || !proposal.questions?.length) return false;
  if (accepted && Date.now() - Date.parse(accepted.checkedAt) < MINUTE_MS) return false;
  const live = await checkLive(project, proposal.questions, accepted?.risks);
  const worse = worseThan(accepted?.risks ?? [], live.risks);
  if (worse.length === 0) return false;
  // A risk's own words may tell of another project.
  const where = some([...new Set(worse.map(({ resource }) => named(resource)))]);
  const message = `It stopped before its next write: a live check found a new or worse risk for ${where}. Fix that and resume, or accept the risk when you resume.`;
  await run.record(async () => {
    await storeLiveCheck({ ...change, status: 'applying' }, live);
    await concludeFailed(run, message, { hasLiveRisk: true });
  });
  return true;
}
