import { z } from 'zod';
import { isAt, placesAhead, stepBackTo } from '@/lib/canary/migration-stages';
import type { MigrationPlace } from '@/lib/canary/rollout';
import { documentAt } from '@/lib/plan/migration';
import type { User } from '@/lib/records/accounts';
import { demandMayMove, readMigration, titleOfStage } from '../changes/migrate';
import { readInput } from '../input';
import { Refusal } from '../refusal';
import { minutesSchema, recordRollout, type RolloutNotes } from './record';

const MOST_SHARES = 3;
const SHARE = 'A share to test with must be a percentage above 0 and below 100.';

const wantedSchema = z.object({
  percentages: z
    .array(z.number(SHARE).gt(0, SHARE).lt(100, SHARE))
    .max(MOST_SHARES, `Test with at most ${MOST_SHARES} shares.`)
    .refine(
      (shares) => shares.every((share, index) => index === 0 || share > shares[index - 1]),
      'Each share must be larger than the one before it.',
    ),
  minutes: minutesSchema,
});

const LIMITS = [
  'The same services answer on both infrastructures. Each stage’s errors are compared, for the whole load balancer, with the time before the rollout began. That shows only large problems, and a small share can hide one. Latency is not checked.',
  'Unhealthy backends delay a stage, but do not abort the rollout.',
  'Google asks for six minutes between stages, also during a rollback.',
];

/** All the stages from where a classic load balancer stands to global external, under one review. */
export async function proposeMigrationRollout(
  user: User,
  loadBalancerId: string,
  {
    percentages: shares,
    minutes: time,
    ...notes
  }: RolloutNotes & { percentages: number[]; minutes?: number },
): Promise<{ id: string }> {
  const { editable, migration, surroundings } = await readMigration(user, loadBalancerId);
  const { percentages, minutes } = readInput(wantedSchema, { percentages: shares, minutes: time });
  const { name } = editable.loadBalancer;
  const start = { stage: migration.current, percentage: migration.percentage };
  const places = placesAhead(migration, percentages);
  if (places.length === 0)
    throw new Refusal('conflict', `${name} is a global external load balancer already.`);
  demandMayMove(migration, 'global', 'forward');
  if (migration.setByHand.length > 0 || !isAt(editable.desired, start, surroundings))
    throw new Refusal(
      'conflict',
      'A stage was set outside Plumbline, or its parts are at different stages. Apply one single stage first.',
    );

  let document = editable.desired;
  const stepTo = (place: MigrationPlace, direction: 'forward' | 'back') => {
    document = documentAt(document, { ...place, direction }, surroundings);
    return { title: titleOfStage(name, place, direction), document };
  };
  const forward = places.map((place) => stepTo(place, 'forward'));
  const back = [];
  for (let place; (place = stepBackTo(start, document, surroundings));) back.push(stepTo(place, 'back'));
  return recordRollout(
    user,
    editable,
    {
      move: { kind: 'migration', start, stages: places.map((place) => ({ ...place, minutes })) },
      title: `Move ${name} to global external`,
      forward,
      back,
      limits: LIMITS,
    },
    notes,
  );
}
