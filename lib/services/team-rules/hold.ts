import { awaitedBy, unmetAmong, unmetKinds, type RuleVerdict } from '@/lib/change/team-rules';
import { insertChangeEvent } from '@/lib/db/change-events';
import { loadChangeHead, updateChange, type ChangeHead } from '@/lib/db/changes';
import type { ProjectRow } from '@/lib/db/projects';
import { countOf } from '@/lib/model/words';
import { audit, type Actor } from '../audit';
import { judgeChange } from './judge';

/** What is stored with a change, so that lists need not judge it. A page and a start always judge afresh. */
export const holdOf = (
  verdicts: RuleVerdict[],
  { authorId }: Pick<ChangeHead, 'authorId'>,
): Pick<ChangeHead, 'heldByRules' | 'unmetRules' | 'awaitedIds'> => ({
  heldByRules: unmetAmong(verdicts).length > 0,
  unmetRules: unmetKinds(verdicts),
  awaitedIds: awaitedBy(verdicts, authorId),
});

/** Judges a change and stores the result. Call it in the project's turn. */
export async function storeHold(
  id: string,
  project: Pick<ProjectRow, 'id' | 'connection'>,
): Promise<RuleVerdict[]> {
  const verdicts = await judgeChange(id, project);
  const authorId = verdicts.length > 0 ? (await loadChangeHead(id)).authorId : '';
  await updateChange(id, holdOf(verdicts, { authorId }));
  return verdicts;
}

/** For a change that starts with rules unmet, as an emergency or a way back may. */
export async function recordPassing(
  actor: Actor,
  change: ChangeHead,
  verdicts: RuleVerdict[],
): Promise<void> {
  const passed = unmetAmong(verdicts).map(({ rule }) => rule);
  if (passed.length === 0) return;
  await insertChangeEvent(change, { kind: 'passed-rules', userName: actor.name, text: passed.join('\n') });
  const summary = `Started “${change.title}” with ${countOf(passed.length, 'team rule')} not met: ${passed.join(' ')}`;
  await audit(actor, 'change.pass-rules', summary, change);
}
