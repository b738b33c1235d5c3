import { expect, test } from 'vitest';
import { progressOn } from './progress';

const steps = ['healthChecks/web', 'backendServices/web'].map((name) => ({
  method: 'insert',
  resource: `projects/p/global/${name}`,
}));

function written(isTTY) {
  let text = '';
  const progress = progressOn({ isTTY, columns: 40, write: (more) => (text += more) });
  for (const statuses of [
    ['running', 'pending'],
    ['done', 'running'],
    ['done', 'running'],
    ['done', 'failed'],
  ])
    progress.show({ status: 'applying', plan: { steps }, progress: statuses.map((status) => ({ status })) });
  progress.clear();
  return text;
}

const LOG = '[1/2] done: insert healthChecks/web\n[2/2] failed: insert backendServices/web\n';

test('a log gets each step once, and no control character', () => {
  expect(written(false)).toBe(LOG);
});

test('a terminal also gets a bar that fits its width, and is left with the same lines', () => {
  const text = written(true);
  expect(text).toContain('[##########----------] insert backendSe\r');
  expect(text.replaceAll(/[^\n]*\r\x1b\[2K/g, '')).toBe(LOG);
});
