import { z } from 'zod';
import { documentAt, migrationOf, STAGES, takesShare, type Stage } from '@/lib/plan/migration';
import { describeLinks } from '@/lib/plan/problems';
import { judgeAgainst } from '@/lib/plan/verdict';
import { linkOf } from '@/lib/model/resource';
import { demand, may } from '../access';
import { readInput } from '../input';
import { reachEditable } from '../load-balancers/editable';
import { lastSeenAround } from '../projects/surroundings';
import { Refusal } from '../refusal';
import type { User } from '../views/accounts';
import { STAGE_WORDS, type MigrationView } from '../views/migration';
import { OPEN_STATUSES } from './permissions';
import { propose } from './propose';
import { listChanges } from './queries';

/** Google asks for six minutes between stages. */
const SETTLING_MS = 6 * 60_000;

const SHARE = 'Give the share of requests as a percentage, from 0 to 100.';
const stageSchema = z.enum(STAGES, `The stage must be one of ${STAGES.join(', ')}.`);
const shareSchema = z.number(SHARE).min(0, SHARE).max(100, SHARE);

export async function getMigration(user: User, loadBalancerId: string): Promise<MigrationView> {
  const { loadBalancer, project, desired } = await reachEditable(user, loadBalancerId);
  const surroundings = await lastSeenAround(user, project);
  const migration = migrationOf(desired, surroundings);
  if (!migration)
    throw new Refusal(
      'conflict',
      `${loadBalancer.name} is not a classic Application load balancer, so it has no such move.`,
    );

  const live = surroundings.filter((resource) => loadBalancer.links.includes(linkOf(resource)));
  const judge = judgeAgainst({ surroundings, live, base: desired });
  const changes = await listChanges(user, { loadBalancerId, kind: 'migrate' });
  const open = changes.find(({ status }) => status === 'approved' || OPEN_STATUSES.includes(status));
  const lastApplied = changes.find(({ status }) => status === 'applied')?.finishedAt;
  const settled = lastApplied && new Date(Date.parse(lastApplied) + SETTLING_MS);
  return {
    ...migration,
    // One that was built as a global external load balancer has nothing to go back to.
    back: migration.current === 'global' && !lastApplied ? [] : migration.back,
    loadBalancer: { id: loadBalancerId, name: loadBalancer.name },
    obstacles: judge(documentAt(desired, { stage: 'global', direction: 'forward' }, surroundings)).errors,
    changes,
    settlesAt: settled && settled > new Date() ? settled.toISOString() : undefined,
    mayPropose: open
      ? { allowed: false, reason: `Apply or withdraw “${open.title}” first.` }
      : may(user, project, 'editor'),
  };
}

/** One stage, forward or back, as a change to review. */
export async function proposeMigrationStage(
  user: User,
  loadBalancerId: string,
  input: { stage: Stage; percentage?: number },
): Promise<{ id: string }> {
  const { loadBalancer, project, desired } = await reachEditable(user, loadBalancerId);
  demand(may(user, project, 'editor'));
  const { forward, back, current, obstacles, borrowed, mayPropose } = await getMigration(
    user,
    loadBalancerId,
  );
  demand(mayPropose);
  const stage = readInput(stageSchema, input.stage);
  const percentage = takesShare(stage) ? readInput(shareSchema, input.percentage) : undefined;
  const direction = forward.includes(stage) ? 'forward' : 'back';
  if (direction === 'back' && !back.includes(stage))
    throw new Refusal(
      'conflict',
      `Google allows no move from “${STAGE_WORDS[current].title}” straight to that stage.`,
    );
  if (direction === 'forward' && current === 'classic' && obstacles.length > 0)
    throw new Refusal(
      'invalid',
      'The global external type would refuse this load balancer as it is.',
      obstacles,
    );
  if (stage === 'global' && borrowed.length > 0)
    throw new Refusal('conflict', `Its owner must first move ${describeLinks(borrowed)}.`);

  const { name } = loadBalancer;
  const document = documentAt(desired, { stage, percentage, direction }, await lastSeenAround(user, project));
  const words = STAGE_WORDS[stage];
  const share = percentage === undefined ? '' : ` (${percentage}%)`;
  const title =
    direction === 'forward'
      ? `Migrate ${name}: ${words.title}${share}`
      : `Migrate ${name} back to: ${words.title}${share}`;
  return propose(
    user,
    { kind: 'migrate', project, loadBalancerId, name, document },
    { title, description: words.meaning },
  );
}
