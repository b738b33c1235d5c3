import type { Look } from '@/lib/canary/rollout';
import { servesOthers } from '@/lib/canary/route-split';
import { firstWholeMinute, isBad, judgeStage, shownAt, type Minutes } from '@/lib/canary/stage-verdict';
import { findChange } from '@/lib/db/changes';
import { isService, overallHealth, type Verdict } from '@/lib/model/health';
import { lastSegment, partsOf, type Link } from '@/lib/model/link';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { durationInWords, MINUTE_MS } from '@/lib/model/time';
import { sumOf, type Sample, type Traffic } from '@/lib/model/traffic';
import { readHealth } from '../backend-health/read';
import { currentPart } from '../batches/life';
import { describeFailure } from '../failure';
import { gatewayFor } from '../gateways';
import { askOnce } from '../traffic/asking';
import { readTraffic, settledEnd } from '../traffic/metrics';
import { selectionsOf, type Span } from '../traffic/sources';
import type { Unavailable } from '../views/traffic';
import type { Position } from './position';
import type { State } from './state';

/** A stage that waits for days is judged by its latest hours. */
const MOST_MINUTES = 360;
/** With no old service beside it, a stage is compared with at least as long before it, in steps of this. */
const MINUTES_BEFORE = 30;

export const unknownLook = ({ rollout }: State, detail: string, share?: number): Look => ({
  at: new Date().toISOString(),
  stage: rollout.stage,
  share,
  verdict: 'unknown',
  detail,
});

/** Asks Google how the live stage does. */
export async function takeLook(state: State, position: Position): Promise<Look> {
  const { course, stage, look: earlier } = state.rollout;
  const { share, moved, footprint } = position;
  if (moved)
    return unknownLook(
      state,
      'The stage is not checked while the live routing differs from what the rollout set.',
      share,
    );
  // The first stage can move requests well before its change ends, since that waits for health.
  if (stage === 0 && !share) return unknownLook(state, 'No request has been moved yet.', share);
  const [health, minutes] = await Promise.all([healthOf(state, footprint), minutesOf(state, position)]);
  const maps = footprint.filter((one) => collectionOf(one) === 'urlMaps');
  const [isOldMixed, isMixed] =
    course.kind === 'route' ? [course.from, course.to].map((one) => servesOthers(maps, course, one)) : [];
  const now = new Date();
  const verdict = judgeStage({ now, minutes, health, isMixed, isOldMixed, downSince: earlier?.downSince });
  const look = { at: now.toISOString(), stage, share, ...verdict };
  if (!isBetweenStages(state, position) || isBad(look)) return look;
  const isWell = ['healthy', 'unprobed'].includes(health.next.state);
  const detail = `Stage ${stage + 1} has moved requests, and cannot pass until its change has finished.`;
  return { ...look, verdict: 'unknown', detail: isWell ? detail : `${detail} ${look.detail}` };
}

/** The next stage's split is live, and its change is still running or has failed. */
const isBetweenStages = ({ rollout: { course, stage } }: State, { share }: Position): boolean =>
  course.kind === 'route' && share !== course.stages[stage - 1]?.percent;

async function startOfChange({ batch }: State): Promise<Date | null | undefined> {
  const changeId = currentPart(batch)?.changeId;
  return changeId ? (await findChange(changeId))?.startedAt : undefined;
}

async function healthOf(
  { rollout: { course }, project }: State,
  footprint: Resource[],
): Promise<NonNullable<Look['health']>> {
  async function read(link: Link): Promise<Verdict> {
    try {
      const service = await gatewayFor(project).brief().get(link);
      if (!service) return { state: 'empty', detail: 'It has been deleted.' };
      const [{ state, detail, checkedAt }] = await readHealth(project, [service]);
      return { state, detail, checkedAt };
    } catch (error) {
      return { state: 'unknown', detail: describeFailure(error).message };
    }
  }
  if (course.kind === 'route') {
    const [old, next] = await Promise.all([course.from, course.to].map(read));
    return { old, next };
  }
  const services = footprint.filter(
    (one) => isService(linkOf(one)) && partsOf(linkOf(one)).project === project.name,
  );
  const { state, detail, checkedAt } = overallHealth(
    (await readHealth(project, services)).map((one) => ({ ...one, name: lastSegment(one.service) })),
  );
  return { next: { state, detail, checkedAt } };
}

async function minutesOf(state: State, position: Position): Promise<Minutes> {
  const [{ rollout, project }, { footprint, share }] = [state, position];
  const { course, startedAt } = rollout;
  const stageSince = rollout.stageSince ?? (await startOfChange(state));
  if (!stageSince) return { lacking: 'The first stage has not been applied.' };
  const to = settledEnd(new Date(), 60, course.delaySeconds);
  const from = new Date(Math.max(+firstWholeMinute(stageSince), +to - MOST_MINUTES * MINUTE_MS));
  if (to <= from) {
    const seconds = (+shownAt(stageSince, 1, course.delaySeconds) - Date.now()) / 1000;
    return {
      lacking: `Cloud Monitoring is up to ${durationInWords(course.delaySeconds)} behind. It shows this stage’s first whole minute in about ${durationInWords(Math.max(60, seconds))}.`,
    };
  }
  const read = (span: Span, keptSeconds: number): Promise<Traffic | Unavailable> =>
    askOnce(
      'monitoring',
      project,
      { question: [selectionsOf(footprint), span, 60], keptSeconds },
      (gateway) => readTraffic(gateway, footprint, span),
    );
  const during = await read({ from, to }, 60);
  if ('unavailable' in during) return { lacking: during.unavailable };
  const [old, next] = course.kind === 'route' ? [course.from, course.to] : [];
  // The test of the same minutes allows for a share that has changed among them.
  if (old && (share !== 100 || isBetweenStages(state, position)))
    return { old: samplesOf(during, old), next: samplesOf(during, next), isEarlier: false };

  const end = +firstWholeMinute(old ? stageSince : startedAt!) - MINUTE_MS;
  const length = Math.ceil(during.times.length / MINUTES_BEFORE) * MINUTES_BEFORE;
  const before = await read({ from: new Date(end - length * MINUTE_MS), to: new Date(end) }, 600);
  if ('unavailable' in before) return { lacking: before.unavailable };
  return { old: samplesOf(before, old), next: samplesOf(during, next), isEarlier: true };
}

/** With no `service`, the whole load balancer's. */
function samplesOf({ services, times }: Traffic, service: Link | undefined): Sample[] {
  const own = services.filter(({ name }) => (service ? name === lastSegment(service) : name !== ''));
  return times.map((_, index) => sumOf(own.map(({ samples }) => samples[index])));
}
