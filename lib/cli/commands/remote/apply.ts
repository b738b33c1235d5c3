import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { RUNNING } from '@/lib/change/life';
import { lastSegment } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import type { Outcome } from '../../outcome';
import { changeLine } from '../../words';
import { decide, isForLater, nextPlanLines, nextStep, type Change } from './changes';
import { get, namedChange, Refused } from './client';
import { progressOn } from './progress';

const POLL_MS = { running: 500, waiting: 2_000 };
/** The run carries on when a console restarts, so waiting for it does too. */
const PATIENCE = { retries: 30, maxTimeout: 5_000 };

interface Options {
  atVersion?: string;
  confirm?: string;
  acknowledge?: string;
  resume?: boolean;
  now?: boolean;
  reason?: string;
  at?: string;
  timeZone?: string;
  wait: boolean;
}

export async function apply(
  given: string,
  { atVersion, confirm, acknowledge, resume, now, reason, at, timeZone, wait }: Options,
): Promise<Outcome> {
  const named = namedChange(given, atVersion);
  if (now && (resume || at !== undefined)) throw new Error('--now cannot be used with --resume or --at.');
  if (!now && reason !== undefined) throw new Error('--reason is for --now. Give both, or neither.');
  if (at !== undefined && resume)
    throw new Error('A resume cannot be scheduled. Leave out --at or --resume.');
  if (isForLater({ at, timeZone })) {
    const set = await decide('schedule', named, { at, timeZone, confirmation: confirm }, acknowledge);
    return { json: set, lines: () => [nextStep(set), set.url] };
  }
  let change = await (resume
    ? decide('resume', named, {}, acknowledge)
    : now
      ? decide('emergency-apply', named, { confirmation: confirm, reason: reason ?? '' }, acknowledge)
      : decide('apply', named, { confirmation: confirm }, acknowledge));
  if (!wait) return { json: change, lines: () => [`Started. Follow it at ${change.url}`] };

  const progress = progressOn(process.stderr);
  try {
    progress.show(change);
    while (RUNNING.some((status) => status === change.status)) {
      const isWaiting = change.progress.some(({ wait }) => wait?.message);
      await sleep(isWaiting ? POLL_MS.waiting : POLL_MS.running);
      change = await pRetry(() => get<Change>(named.path), {
        ...PATIENCE,
        shouldRetry: (error) => !(error instanceof Refused) || error.details.status >= 429,
      });
      progress.show(change);
    }
  } finally {
    progress.clear();
  }
  return outcomeOf(change);
}

function outcomeOf(change: Change): Outcome {
  const { status, title, url, plan, outcome } = change;
  const fieldLines = (fields: Change['plan']['changes'] = []): string[] =>
    fields.map((field) => `  ${lastSegment(field.resource)} ${changeLine(field)}`);
  if (status !== 'applied') {
    const failures = [
      `“${title}” was not applied: it is ${status}. ${outcome.message ?? ''}`.trim(),
      ...fieldLines(outcome.moved),
      ...nextPlanLines(change),
      url,
    ];
    return { json: change, lines: () => [], failures };
  }
  const notKept = fieldLines(outcome.notKept);
  return {
    json: change,
    lines: () => [
      `Applied “${title}” in ${countOf(plan.steps.length, 'step')}.`,
      ...(notKept.length > 0 ? ['Google did not keep these values:', ...notKept] : []),
      ...(change.watch
        ? [
            `Health and errors are watched for ${countOf(change.watch.minutes, 'minute')}. To see the result: plumbline show ${change.id}`,
          ]
        : []),
    ],
    isFinding: notKept.length > 0,
  };
}
