import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import type * as Api from '@/lib/api/schemas/on-call';
import { IN_REVIEW, RUNNING } from '@/lib/change/life';
import { percentText } from '@/lib/journey/finding';
import { lastSegment } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import { DRAIN_STATES, type DrainState } from '@/lib/services/views/on-call';
import type { Outcome } from '../../outcome';
import { get, getAll, projectIdOf, send } from './client';

type Drain = z.output<typeof Api.Drain>;
type Summary = z.output<typeof Api.DrainSummary>;
type Preview = z.output<typeof Api.DrainPreview>;
type Service = z.output<typeof Api.DrainService>;
type Emergency = z.output<typeof Api.Emergency>;

interface Options {
  project?: string;
  now?: boolean;
  reason?: string;
  preview?: boolean;
  wait: boolean;
  evenIfDown?: string[];
}

const POLL_MS = 1_000;

const percent = (scaler: number): string => percentText(100 * scaler);

function serviceLines(
  { service, project, backends, health, unread, needsConsent }: Service,
  healthOf: string,
): string[] {
  return [
    `${lastSegment(service)} in ${project.name}`,
    ...backends.map(({ group, scaler, to, reason }) => {
      const now = unread ? 'not known' : scaler === 0 ? 'drained' : 'not drained';
      return `  ${lastSegment(group)}: ${to === undefined ? now : `${percent(scaler)} → ${percent(to)}`}. ${reason ?? unread ?? ''}`.trimEnd();
    }),
    ...(health ? [`  ${healthOf}: ${health.state}. ${health.detail}`] : []),
    ...(needsConsent ? [`  Left out, unless you add --even-if-down ${lastSegment(service)}`] : []),
  ];
}

const previewed = (preview: Preview, healthOf: string): Outcome => ({
  json: preview,
  lines: () => [...preview.services.flatMap((one) => serviceLines(one, healthOf)), 'Nothing was done.'],
  warnings: preview.limits,
});

const summaryLine = ({ title, state, detail, drained, total }: Summary): string =>
  `${title}: ${DRAIN_STATES[state as DrainState] ?? state}. ${drained} of ${countOf(total, 'backend')} at 0.${detail ? ` ${detail}` : ''}`;

/** `isDone` says whether it has come to what was asked for. */
async function follow(started: Drain, wait: boolean, isDone: (drain: Drain) => boolean): Promise<Outcome> {
  const isIn = (statuses: string[], status: string): boolean => statuses.includes(status);
  if (isIn(IN_REVIEW, started.batch.status))
    return {
      json: started,
      lines: () => [`Proposed. Nothing is written until it is approved and applied: ${started.url}`],
    };
  if (!wait) return { json: started, lines: () => [`Started. Follow it at ${started.url}`] };
  // A batch is read from the database, and a drain from Google.
  for (let { status } = started.batch; isIn(RUNNING, status);) {
    await sleep(POLL_MS);
    ({ status } = await get<Drain['batch']>(`/batches/${started.batch.id}`));
  }
  const ended = await get<Drain>(`/drains/${started.id}`);
  return {
    json: ended,
    lines: () => [
      ...ended.services.flatMap((one) => serviceLines(one, 'What remains')),
      summaryLine(ended),
      ended.url,
    ],
    warnings: ended.limits,
    failures:
      ended.batch.status === 'failed' ? ['Part of it failed. Run the command again to try those again.'] : [],
    isFinding: !isDone(ended),
  };
}

export async function drain(
  place: string,
  { project, now = false, reason, preview, wait, evenIfDown = [] }: Options,
): Promise<Outcome> {
  const aim = { place, projectId: await projectIdOf(project), atOnce: now };
  const seen = preview || evenIfDown.length > 0 ? await get<Preview>('/drain-preview', aim) : undefined;
  if (preview) return previewed(seen!, 'What remains');
  const links = evenIfDown.map((name) => {
    const found = seen!.services
      .map(({ service }) => service)
      .filter((link) => link === name || lastSegment(link) === name);
    if (found.length === 1) return found[0];
    throw new Error(
      found.length === 0
        ? `No service named ${name} has a backend there.`
        : `Several services are named ${name}. Give a link: ${found.join(', ')}.`,
    );
  });
  const started = await send<Drain>('POST', '/drains', { ...aim, reason, evenIfDown: links });
  return follow(started, wait, ({ state }) => state === 'drained');
}

const activeDrains = async (project: string | undefined): Promise<Summary[]> =>
  getAll('/drains', { projectId: await projectIdOf(project) });

export async function undrain(
  given: string,
  { project, now = false, reason, preview, wait }: Options,
): Promise<Outcome> {
  const found = (await activeDrains(project)).filter(({ id, place }) =>
    [id, place, lastSegment(place)].includes(given),
  );
  if (found.length === 0)
    throw new Error(`There is no active drain of ${given}. "plumbline drains" shows them all.`);
  if (found.length > 1)
    throw new Error(
      `There are several drains of ${given}. Give an id: ${found.map(({ id }) => id).join(', ')}.`,
    );
  const path = `/drains/${found[0].id}/undrain`;
  if (preview) return previewed(await get<Preview>(path), 'What comes back');
  return follow(await send<Drain>('POST', path, { atOnce: now, reason }), wait, ({ state, services }) => {
    const isStillDrained = services.some(({ backends }) =>
      backends.some(({ scaler, before }) => before && scaler === 0),
    );
    return state === 'ended' && !isStillDrained;
  });
}

export async function listDrains({ project }: Pick<Options, 'project'>): Promise<Outcome> {
  const drains = await activeDrains(project);
  return {
    json: { drains },
    lines: () =>
      drains.length > 0
        ? drains.map((one) => `${one.id}  ${summaryLine(one)} By ${one.authorName}.`)
        : ['No drain is active.'],
  };
}

export async function listEmergencies({ project }: Pick<Options, 'project'>): Promise<Outcome> {
  const emergencies = await getAll<Emergency>('/emergencies', {
    projectId: await projectIdOf(project),
    open: true,
  });
  const lines = emergencies.map(
    ({ id, title, userName, at, reason }) => `${id}  ${at}  “${title}” by ${userName}: ${reason}`,
  );
  return { json: { emergencies }, lines: () => (lines.length > 0 ? lines : ['Nothing awaits a review.']) };
}

export async function reviewEmergency(
  id: string,
  { verdict, comment }: { verdict: string; comment?: string },
): Promise<Outcome> {
  const emergency = await send<Emergency>('POST', `/emergencies/${encodeURIComponent(id)}/review`, {
    verdict,
    comment,
  });
  const { title, awaitedIn } = emergency;
  const rest = awaitedIn.length > 0 ? ` It still needs a review in ${awaitedIn.join(', ')}.` : '';
  return { json: emergency, lines: () => [`Recorded “${title}” as ${verdict}.${rest}`] };
}
