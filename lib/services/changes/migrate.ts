import { z } from 'zod';
import type { MigrationPlace } from '@/lib/canary/rollout';
import { OPEN } from '@/lib/change/life';
import type { Asked } from '@/lib/change/stored';
import { findLoadBalancerHead } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findRevision } from '@/lib/db/revisions';
import { findHistory } from '@/lib/db/snapshots';
import { overlapping } from '@/lib/diff/merge';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { linkOf, type Resource } from '@/lib/model/resource';
import {
  atLiveStage,
  canMigrate,
  documentAt,
  migrationOf,
  requestsMovedBetween,
  stageFieldsApart,
  STAGES,
  takesShare,
  type Stage,
} from '@/lib/plan/migration';
import { describeLinks } from '@/lib/plan/problems';
import { lastStageAt, MIGRATION_HOLD_SECONDS } from '@/lib/plan/waits/migration-settled';
import type { User } from '@/lib/records/accounts';
import { judgeAgainst } from '@/lib/validation/verdict';
import { demand, may, reach } from '../access';
import { holdSecondsIn } from '../apply/waits';
import { readInput } from '../input';
import { reachEditable, type Editable } from '../load-balancers/editable';
import { contextOf } from '../projects/surroundings';
import { Refusal } from '../refusal';
import { STAGE_WORDS, type MigrationView } from '../views/migration';
import type { ProjectContext } from '../views/projects';
import { freshSurroundings } from './fresh-surroundings';
import { propose } from './propose';
import { countChangesFor, listChanges } from './queries';

type Direction = 'forward' | 'back';

const SHARE = 'Give the share of requests as a percentage, from 0 to 100.';
const stageSchema = z.enum(STAGES, `The stage must be one of ${STAGES.join(', ')}.`);
const shareSchema = z.number(SHARE).min(0, SHARE).max(100, SHARE);

/** Where it stands, as the last scan saw it. */
export async function getMigration(user: User, loadBalancerId: string): Promise<MigrationView> {
  const editable = await reachEditable(user, loadBalancerId);
  return migrationIn(user, editable, await contextOf(user, editable.project));
}

/** One that was built as a global external load balancer has nothing to go back to. */
export async function wasClassic(user: User, loadBalancerId: string): Promise<boolean> {
  await reach(user, 'load balancer', findLoadBalancerHead, loadBalancerId);
  const first = await findRevision(loadBalancerId, 1);
  const began = first && migrationOf(first.document)?.current;
  return began && began !== 'global'
    ? true
    : (await countChangesFor(user, { loadBalancerId, kind: 'migrate' })) > 0;
}

async function migrationIn(
  user: User,
  { loadBalancer, project, desired }: Editable,
  { surroundings, unread }: Pick<ProjectContext, 'surroundings' | 'unread'>,
): Promise<MigrationView> {
  const loadBalancerId = loadBalancer.id;
  const now = atLiveStage(desired, surroundings);
  const migration = migrationOf(now, surroundings);
  if (!migration)
    throw new Refusal(
      'conflict',
      `${loadBalancer.name} is not a classic Application load balancer, so it cannot be migrated to global external.`,
    );

  const live = surroundings.filter((resource) => loadBalancer.links.includes(linkOf(resource)));
  const judge = judgeAgainst({ surroundings, unread, live, base: desired });
  const changes = await listChanges(user, { loadBalancerId, kind: 'migrate' });
  const open = changes.find(({ status }) => OPEN.includes(status));
  const back =
    migration.current !== 'global' || (await wasClassic(user, loadBalancerId)) ? migration.back : [];
  const at = (stage: Stage): LoadBalancerDocument =>
    documentAt(now, { stage, direction: directionOf(migration, stage) }, surroundings);
  const hasMoves = back.length + migration.forward.length > 0;
  return {
    ...migration,
    back,
    loadBalancer: { id: loadBalancerId, name: loadBalancer.name },
    setByHand: [...new Set(stageFieldsApart(desired, surroundings).map(({ resource }) => resource))],
    effects: Object.fromEntries(
      [...migration.forward, ...back]
        .filter((stage) => !takesShare(stage))
        .map((stage) => [stage, requestsMovedBetween(now, at(stage))]),
    ),
    obstacles: judge(documentAt(now, { stage: 'global', direction: 'forward' }, surroundings)).errors,
    changes,
    inSandbox: project.connection === 'sandbox',
    ...(hasMoves && (await settlingOf(project, live))),
    mayPropose: open
      ? { allowed: false, reason: `Apply or withdraw “${open.title}” first.` }
      : may(user, project, 'editor'),
  };
}

const directionOf = ({ forward }: { forward: Stage[] }, stage: Stage): Direction =>
  forward.includes(stage) ? 'forward' : 'back';

/** The same clock as that of the next stage's wait. */
async function settlingOf(
  project: ProjectRow,
  live: Resource[],
): Promise<Pick<MigrationView, 'settlesAt' | 'secondsLeft'>> {
  const [now, holdMs] = [Date.now(), holdSecondsIn(project, MIGRATION_HOLD_SECONDS) * 1000];
  const history = await findHistory(project.id, live.filter(canMigrate).map(linkOf), new Date(now - holdMs));
  const end = lastStageAt(live, { history, now }) + holdMs;
  return end > now
    ? { settlesAt: new Date(end).toISOString(), secondsLeft: Math.ceil((end - now) / 1000) }
    : {};
}

/** Where it stands now, for somebody who is about to propose. They may have set a stage since the last scan. */
export async function readMigration(
  user: User,
  loadBalancerId: string,
): Promise<{ editable: Editable; migration: MigrationView; surroundings: Resource[] }> {
  const editable = await reachEditable(user, loadBalancerId);
  demand(may(user, editable.project, 'editor'));
  const fresh = await freshSurroundings(editable.project, [editable.desired]);
  const migration = await migrationIn(user, editable, fresh);
  demand(migration.mayPropose);
  return { editable, migration, surroundings: fresh.surroundings };
}

export function demandMayMove(
  { current, obstacles, borrowed }: MigrationView,
  stage: Stage,
  direction: Direction,
): void {
  if (direction === 'forward' && current === 'classic' && obstacles.length > 0)
    throw new Refusal(
      'invalid',
      'This load balancer has settings that the global external type does not allow.',
      obstacles,
    );
  if (stage === 'global' && borrowed.length > 0)
    throw new Refusal('conflict', `The owner must first migrate ${describeLinks(borrowed)}.`);
}

/** A stage that was set by hand is written over, also where the desired state does not change. */
export function stageEdit(
  desired: LoadBalancerDocument,
  live: Resource[],
  move: MigrationPlace & { direction: Direction },
): Pick<Asked, 'document' | 'revert'> {
  const document = documentAt(atLiveStage(desired, live), move, live);
  return { document, revert: overlapping(stageFieldsApart(document, live), stageFieldsApart(desired, live)) };
}

export function titleOfStage(
  name: string,
  { stage, percentage }: MigrationPlace,
  direction: Direction,
): string {
  const share = percentage === undefined ? '' : ` (${percentage}%)`;
  return `Migrate ${name}${direction === 'back' ? ' back to' : ''}: ${STAGE_WORDS[stage].title}${share}`;
}

/** One stage, forward or back, as a change to review. */
export async function proposeMigrationStage(
  user: User,
  loadBalancerId: string,
  input: { stage: Stage; percentage?: number },
): Promise<{ id: string }> {
  const { editable, migration, surroundings } = await readMigration(user, loadBalancerId);
  const { loadBalancer, project, desired } = editable;
  const stage = readInput(stageSchema, input.stage);
  const place = {
    stage,
    percentage: takesShare(stage) ? readInput(shareSchema, input.percentage) : undefined,
  };
  const direction = directionOf(migration, stage);
  if (direction === 'back' && !migration.back.includes(stage))
    throw new Refusal(
      'conflict',
      `The stage that is live is “${STAGE_WORDS[migration.current].title}”. Google does not allow going straight from there to the stage that you chose.`,
    );
  demandMayMove(migration, stage, direction);
  const { name } = loadBalancer;
  return propose(
    user,
    {
      kind: 'migrate',
      project,
      loadBalancerId,
      name,
      ...stageEdit(desired, surroundings, { ...place, direction }),
    },
    { title: titleOfStage(name, place, direction), description: STAGE_WORDS[stage].meaning },
  );
}
