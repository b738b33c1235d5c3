import type { WriteStream } from 'node:tty';
import type { Change } from './changes';

const ERASE_LINE = '\r\x1b[2K';
const BAR_WIDTH = 20;

type Run = Pick<Change, 'status' | 'progress'> & { plan: Pick<Change['plan'], 'steps'> };

/** A line for each step as it ends. On a terminal, a last line that is redrawn shows what is running. */
export function progressOn(stream: Pick<WriteStream, 'write' | 'isTTY' | 'columns'>): {
  show(run: Run): void;
  clear(): void;
} {
  const reported = new Set<number>();
  const clear = (): void => {
    if (stream.isTTY) stream.write(ERASE_LINE);
  };
  function show({ status, plan: { steps }, progress }: Run): void {
    const nameOf = (index: number): string =>
      `${steps[index].method} ${steps[index].resource.split('/').slice(-2).join('/')}`.replaceAll(
        /\p{Cc}/gu,
        '',
      );
    const indexesOf = (...statuses: string[]): number[] =>
      [...progress.keys()].filter((index) => statuses.includes(progress[index].status));

    clear();
    for (const index of indexesOf('done', 'failed').filter((ended) => !reported.has(ended))) {
      reported.add(index);
      stream.write(`[${reported.size}/${steps.length}] ${progress[index].status}: ${nameOf(index)}\n`);
    }
    if (!stream.isTTY) return;
    const bar = '#'
      .repeat(Math.round((BAR_WIDTH * reported.size) / Math.max(1, steps.length)))
      .padEnd(BAR_WIDTH, '-');
    const running = indexesOf('running', 'waiting').map(nameOf).join(', ');
    stream.write(`[${bar}] ${running || status}`.slice(0, (stream.columns || 80) - 1));
  }
  return { show, clear };
}
