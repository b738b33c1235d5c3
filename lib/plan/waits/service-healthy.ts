import { isHealthyEnough } from '@/lib/journey/live';
import type { LiveQuestion } from '@/lib/journey/questions';
import type { Link } from '@/lib/model/link';
import { describeLink, linkOf } from '@/lib/model/resource';
import { capitalised } from '@/lib/model/words';
import type { Action } from '../action';
import type { EndState } from '../immutability';
import { linksTakenUp } from '../order';
import { servedIn } from '../protections';
import { putAfter } from '../sequence';
import type { Wait } from '../types';
import type { Condition, Finding, Observation } from './condition';

// Google does not promise to probe a service that nothing uses, and may report no health for it. So the wait before
// requests move ends if Google stays silent, and a second wait follows the move.

const SILENCE_SECONDS = 60;
const DEADLINE_SECONDS = 10 * 60;

const waitFor = (resource: Link, until: Wait['until'], reason: string): Action => ({
  method: 'wait',
  resource,
  wait: {
    until,
    watches: [resource],
    holdSeconds: SILENCE_SECONDS,
    deadlineSeconds: DEADLINE_SECONDS,
    onDeadline: 'fail',
  },
  traffic: 'unaffected',
  reason,
  changes: [],
  needs: new Set(),
});

/** Adds waits before and after the calls that move existing traffic to a service that has had none. */
export function healthWaits(
  actions: Action[],
  questions: LiveQuestion[],
  { inputs, future }: EndState,
): Action[] {
  // A wait would lengthen the interruption.
  if (actions.some(({ traffic }) => traffic === 'interrupted')) return [];
  const services = questions.flatMap((question) =>
    question.about === 'backends' && question.takesOver && question.groups.some(({ isOutside }) => !isOutside)
      ? question.resource
      : [],
  );
  if (services.length === 0) return [];
  const served = servedIn(inputs.live);
  const opened = actions
    .filter(({ expected, resource }) => expected && served.has(resource))
    .map((action) => ({
      action,
      behind: linksTakenUp(action, inputs)
        .flatMap((link) => future.get(link) ?? [])
        .flatMap((resource) => future.downstreamOf(resource).map(linkOf)),
    }));
  const plans = services
    .filter((service) => !served.has(service))
    .map((service) => ({
      service,
      moves: opened.flatMap(({ action, behind }) => (behind.includes(service) ? action : [])),
    }))
    .filter(({ moves }) => moves.length > 0)
    .map((plan) => ({ ...plan, needs: plan.moves.flatMap(({ needs }) => [...needs]) }));

  return plans.flatMap(({ service, moves, needs }) => {
    const name = describeLink(service);
    const ready = waitFor(
      service,
      'service-ready',
      `Waits up to 10 minutes for ${name} to be healthy, before it gets requests. If Google reports no health for a minute, the apply continues.`,
    );
    const healthy = waitFor(
      service,
      'service-healthy',
      `Checks that ${name} is healthy now that it gets requests, before anything that served them is deleted.`,
    );
    for (const move of moves) putAfter(move, ready);
    for (const needed of needs) putAfter(ready, needed);
    for (const move of moves) putAfter(healthy, move);
    for (const deletion of actions.filter(({ method }) => method === 'delete')) putAfter(deletion, healthy);
    return [ready, healthy];
  });
}

/** `mayBeSilent` where Google's silence is no sign of a fault. */
function checkHealth(
  link: Link,
  { health, now }: Observation,
  mayBeSilent: boolean,
  advice: string,
): Finding {
  const trouble = (title: string, isFinal = false): Finding => ({
    isMet: false,
    trouble: { title, isFinal, causes: [] },
  });
  const name = describeLink(link);
  if (!health) return trouble(`The ${name} has been deleted.`, true);
  const serving = health.members.filter(({ drained }) => !drained);
  const { healthy, total, isEmpty } = health;
  if (isHealthyEnough(healthy, total)) return { isMet: true, since: 0, state: 'healthy' };
  if (isEmpty) return trouble(`The groups of ${name} are empty. ${advice}`);
  if (serving.some((member) => member.undecided < member.total))
    return trouble(`${healthy} of ${total} endpoints of ${name} are healthy. ${advice}`);
  const isUnread = serving.some(({ error }) => error);
  return mayBeSilent || isUnread
    ? { isMet: true, since: now, state: isUnread ? 'unread' : 'silent' }
    : { isMet: false };
}

const describeEnd = (link: Link, state: string): string | undefined =>
  ({
    silent: `Not checked: Google reported no health for ${describeLink(link)} before it was in use.`,
    unread: `Not checked: the health of ${describeLink(link)} could not be read.`,
  })[state];

export const serviceReady: Condition = {
  readsHealth: true,
  check: (link, observation) => checkHealth(link, observation, true, 'No request has been sent to it.'),
  describe: (link, isMet) =>
    isMet
      ? `Google reports no health for ${describeLink(link)} yet. It gets no requests meanwhile.`
      : `${capitalised(describeLink(link))} gets no requests until it is healthy.`,
  describeEnd,
};

export const serviceHealthy: Condition = {
  readsHealth: true,
  check: (link, observation) =>
    checkHealth(
      link,
      observation,
      false,
      'It gets requests now. To send them back, withdraw this change and undo it.',
    ),
  describe: (link) =>
    `${capitalised(describeLink(link))} gets requests now, and Google has not yet said that it is healthy.`,
  describeEnd,
};
