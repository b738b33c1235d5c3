import type { WriteStream } from 'node:tty';
import { durationInWords, inUtc } from '@/lib/model/time';
import { causeLines } from '@/lib/plan/certificate-trouble';
import type { Change } from './changes';

const ERASE_LINE = '\r\x1b[2K';
const BAR_WIDTH = 20;

type Run = Pick<Change, 'status' | 'progress' | 'heldUpBy'> & { plan: Pick<Change['plan'], 'steps'> };

type Wait = NonNullable<Change['progress'][number]['wait']>;

const printable = (text: string): string => text.replaceAll(/\p{Cc}/gu, '');

const timeLeft = ({ secondsLeft }: Wait): string | undefined =>
  secondsLeft === undefined ? undefined : `${durationInWords(secondsLeft)} left`;

/** What a wait is doing. `key` stays the same while only the time left changes. */
function newsOf(wait: Wait | undefined): { key: string; lines: string[] } {
  const { message, note, endsAt, deadline, trouble } = wait ?? {};
  const time = wait && endsAt ? `${timeLeft(wait)}, until ${inUtc(new Date(endsAt))}.` : undefined;
  const limit = deadline && `It stops waiting at ${inUtc(new Date(deadline))}.`;
  const lines = trouble
    ? [trouble.title, ...trouble.causes.flatMap(causeLines).map((line) => `  ${line}`)]
    : message
      ? [[message, time, time && note, limit].filter(Boolean).join(' ')]
      : [];
  return { key: JSON.stringify([message, endsAt, trouble]), lines };
}

/** A line for each step as it ends, and for each turn that a wait takes. On a terminal, a last line that is redrawn shows what is running. */
export function progressOn(stream: Pick<WriteStream, 'write' | 'isTTY' | 'columns'>): {
  show(run: Run): void;
  clear(): void;
} {
  const reported = new Set<number>();
  const told = new Map<number | string, string>();
  function tell(subject: number | string, { key, lines }: { key: string; lines: string[] }): void {
    if (told.get(subject) !== key) for (const line of lines) stream.write(`${printable(line)}\n`);
    told.set(subject, key);
  }
  const clear = (): void => {
    if (stream.isTTY) stream.write(ERASE_LINE);
  };
  function show({ status, plan: { steps }, progress, heldUpBy = [] }: Run): void {
    const nameOf = (index: number): string =>
      printable(`${steps[index].method} ${steps[index].resource.split('/').slice(-2).join('/')}`);
    const indexesOf = (...statuses: string[]): number[] =>
      [...progress.keys()].filter((index) => statuses.includes(progress[index].status));

    clear();
    for (const index of indexesOf('done', 'failed').filter((ended) => !reported.has(ended))) {
      reported.add(index);
      stream.write(`[${reported.size}/${steps.length}] ${progress[index].status}: ${nameOf(index)}\n`);
    }
    progress.forEach(({ wait }, index) => tell(index, newsOf(wait)));
    for (const { id, title, wait } of heldUpBy) {
      const { key, lines } = newsOf(wait);
      const advice = wait ? ' To run this one first, withdraw that change.' : '';
      tell(id, {
        key,
        lines: [`Queued behind “${title}” (${id}).${advice}`, ...lines.map((line) => `  ${line}`)],
      });
    }
    if (!stream.isTTY) return;
    const bar = '#'
      .repeat(Math.round((BAR_WIDTH * reported.size) / Math.max(1, steps.length)))
      .padEnd(BAR_WIDTH, '-');
    const running = indexesOf('running', 'waiting')
      .map((index) => {
        const left = timeLeft(progress[index].wait ?? {});
        return left ? `${left}: ${nameOf(index)}` : nameOf(index);
      })
      .join(', ');
    stream.write(`[${bar}] ${running || status}`.slice(0, (stream.columns || 80) - 1));
  }
  return { show, clear };
}
