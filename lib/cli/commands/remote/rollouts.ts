import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import type * as schemas from '@/lib/api/schemas/rollouts';
import { isActive } from '@/lib/canary/rollout';
import { lastSegment } from '@/lib/model/link';
import { countOf, wordsOf } from '@/lib/model/words';
import type { Outcome } from '../../outcome';
import { table } from '../../words';
import { isForLater, reviewLines, withTiming, type Starting } from './changes';
import { batchIdOf, findLoadBalancer, get, getAll, projectIdOf, send } from './client';

type Rollout = z.output<typeof schemas.Rollout>;
type Choices = z.output<typeof schemas.RolloutChoices>;
type Proposing = { project?: string; title?: string; description?: string; ticket?: string };
type Waiting = { wait?: boolean };

const POLL_MS = 2_000;
/** What stands for the empty path of a map's own default. */
const DEFAULT_ROUTE = 'default';

const idOf = (given: string): string => batchIdOf(given, 'rollout');

const read = (given: string): Promise<Rollout> => get(`/rollouts/${idOf(given)}`);

const post = (given: string, action: string, body?: object): Promise<Rollout> =>
  send('POST', `/rollouts/${idOf(given)}/${action}`, body);

/** Its review and its scheduled time are those of the batch of its stages. */
async function postToBatch(given: string, action: string, body?: object): Promise<Rollout> {
  const { id } = await read(given);
  await send('POST', `/batches/${id}/${action}`, body);
  return read(id);
}

const standingOf = (rollout: Rollout): string =>
  withTiming(
    { ...rollout.review, status: rollout.status },
    `rollout unschedule ${rollout.id}`,
    stepOf(rollout),
  );

function stepOf({ id, status, stage, total, review, isStuck, reason = '', trouble = '' }: Rollout): string {
  if (status === 'proposed') return reviewLines(review).join('\n');
  if (status === 'approved') return `Start it with: plumbline rollout start ${id}`;
  if (status === 'running') return stage > 0 ? `It is at stage ${stage} of ${total}.` : 'It is starting.';
  if (status === 'aborting')
    return `It is ${isStuck ? 'not rolled back' : 'rolling back'}. ${trouble || reason}`.trim();
  return `It is ${status === 'aborted' ? 'aborted and rolled back' : status}. ${reason}`.trim();
}

function linesOf(rollout: Rollout): string[] {
  const { stages, wayBack, limits, look, review, status, finishedAt } = rollout;
  const risksOf = ({ preview }: (typeof wayBack)[number]): string[] => [
    ...preview.risks.map(({ message }) => `     Risk: ${message}`),
    ...preview.unchecked.map((text) => `     Not checked: ${text}`),
  ];
  const toAccept =
    status === 'proposed' || (status === 'approved' && review.approvals === 0) ? review.toAcknowledge : [];
  return [
    rollout.title,
    ...stages.flatMap((stage, index) => [
      `  ${index + 1}. ${stage.title} (${stage.minutes ? countOf(stage.minutes, 'minute') : 'manual'}): ${finishedAt && stage.status === 'waiting' ? 'not applied' : stage.status}`,
      ...(stage.message ? [`     ${stage.message}`] : []),
      ...risksOf(stage),
    ]),
    'Rollback plan:',
    ...wayBack.flatMap((step) => [`  ${step.title}`, ...risksOf(step)]),
    ...limits.map((limit) => `Limit: ${limit}`),
    ...(look ? [`Verdict: ${look.verdict}. ${look.detail}`] : []),
    ...(toAccept.length > 0
      ? [`Accept its risks with --acknowledge ${toAccept.map(({ id }) => id).join(',')}`]
      : []),
    standingOf(rollout),
    rollout.url,
  ];
}

const whole = (rollout: Rollout): Outcome => ({ json: { rollout }, lines: () => linesOf(rollout) });

const brief = (rollout: Rollout): Outcome => ({
  json: { rollout },
  lines: () => [standingOf(rollout), rollout.url],
});

/** A pause ends the wait too, since only a person can end the pause. */
async function untilEnd(first: Rollout, wanted: Rollout['status']): Promise<Outcome> {
  let rollout = first;
  while (isActive(rollout.status) && rollout.status !== 'paused' && !rollout.isStuck)
    rollout = await sleep(POLL_MS).then(() => read(first.id));
  return { ...whole(rollout), isFinding: rollout.status !== wanted };
}

export async function list({ project, all }: { project?: string; all?: boolean }): Promise<Outcome> {
  const rollouts = await getAll<z.output<typeof schemas.RolloutSummary>>('/rollouts', {
    open: all ? undefined : true,
    projectId: await projectIdOf(project),
  });
  const lines = table(rollouts, {
    ID: (one) => one.id,
    STATUS: (one) => one.status,
    STAGE: (one) => `${one.stage}/${one.total}`,
    'LOAD BALANCER': (one) => one.loadBalancer.name,
    TITLE: (one) => one.title,
  });
  return {
    json: { rollouts },
    lines: () => (rollouts.length > 0 ? lines : [`There are no ${all ? '' : 'open '}rollouts.`]),
  };
}

const pathOf = async (name: string, project?: string): Promise<string> =>
  `/load-balancers/${(await findLoadBalancer(name, project)).id}`;

export async function routes(name: string, { project }: Proposing): Promise<Outcome> {
  const choices = await get<Choices>(`${await pathOf(name, project)}/rollout-choices`);
  const lines = table(choices.routes, {
    ROUTE: (one) => one.route || DEFAULT_ROUTE,
    'URL MAP': (one) => lastSegment(one.urlMap),
    REQUESTS: (one) => one.label,
    NOW: (one) => (one.service ? lastSegment(one.service) : 'a split'),
    'COULD GO TO': (one) => one.obstacle ?? (one.services.map(lastSegment).join(', ') || 'none'),
  });
  return { json: choices, lines: () => lines };
}

function numberIn(text: string | undefined, unit: string, help: string): number {
  if (!new RegExp(`^\\d+(\\.\\d+)?${unit}?$`).test(text ?? '')) throw new Error(help);
  return parseFloat(text!);
}

const minutesIn = (text: string | undefined, help: string): number | undefined =>
  text === 'manual' ? undefined : numberIn(text, 'm', help);

export async function propose(
  name: string,
  options: Proposing & { to: string; route?: string; urlMap?: string; stages: string },
): Promise<Outcome> {
  const { project, to: service, route: named, stages: typed, ...rest } = options;
  const stages = wordsOf(typed).map((stage) => {
    const help = `Write each of --stages as PERCENT:MINUTES or PERCENT:manual, such as 5:10, and not “${stage}”.`;
    const [percent, ...gate] = stage.split(':');
    return { percent: numberIn(percent, '%', help), minutes: minutesIn(gate.join(':'), help) };
  });
  const path = await pathOf(name, project);
  const offered = named === undefined ? (await get<Choices>(`${path}/rollout-choices`)).routes : [];
  if (offered.length > 1)
    throw new Error(
      `${name} has several routes. Choose with --route: "plumbline rollout routes ${name}" lists them.`,
    );
  const route = named === DEFAULT_ROUTE ? '' : (named ?? offered[0]?.route ?? '');
  return whole(await send('POST', `${path}/rollouts`, { ...rest, route, service, stages }));
}

export async function migrate(
  name: string,
  { project, shares, minutes, ...notes }: Proposing & { shares: string; minutes: string },
): Promise<Outcome> {
  const body = {
    ...notes,
    percentages: wordsOf(shares).map((share) =>
      numberIn(share, '%', 'Write --shares as percentages, such as 10,50.'),
    ),
    minutes: minutesIn(minutes, 'Write --minutes as a number, or as "manual".'),
  };
  return whole(await send('POST', `${await pathOf(name, project)}/migration/rollout`, body));
}

export async function show(given: string, { wait }: Waiting): Promise<Outcome> {
  const rollout = await read(given);
  return wait ? untilEnd(rollout, 'finished') : whole(rollout);
}

export async function approve(
  given: string,
  { comment, acknowledge = '' }: { comment?: string; acknowledge?: string },
): Promise<Outcome> {
  return brief(await postToBatch(given, 'approve', { comment, acknowledge: wordsOf(acknowledge) }));
}

export async function start(
  given: string,
  { wait, acknowledge = '', ...time }: Waiting & Starting,
): Promise<Outcome> {
  if (time.at !== undefined && wait) throw new Error('--wait does not go with --at.');
  const body = { acknowledge: wordsOf(acknowledge) };
  const rollout = await (isForLater(time)
    ? postToBatch(given, 'schedule', { ...body, ...time })
    : post(given, 'start', body));
  return wait ? untilEnd(rollout, 'finished') : brief(rollout);
}

export const unschedule = async (given: string): Promise<Outcome> =>
  brief(await postToBatch(given, 'unschedule'));

export async function next(
  given: string,
  { from, reason }: { from?: string; reason?: string },
): Promise<Outcome> {
  const stage =
    from === undefined ? (await read(given)).stage : numberIn(from, ' ', 'Write --from as a stage’s number.');
  const rollout = await post(given, 'next', { stage, reason });
  return { json: { rollout }, lines: () => [rollout.events.at(-1)!.text, rollout.url] };
}

export async function abort(
  given: string,
  { wait, reason }: Waiting & { reason?: string },
): Promise<Outcome> {
  const rollout = await post(given, 'abort', { reason });
  return wait ? untilEnd(rollout, 'aborted') : brief(rollout);
}

export const acting =
  (action: 'pause' | 'resume' | 'withdraw') =>
  async (given: string, { reason }: { reason?: string }): Promise<Outcome> =>
    brief(await post(given, action, reason === undefined ? undefined : { reason }));
