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

test('a wait tells of its trouble, its time left and what it holds up, once each', () => {
  let text = '';
  const progress = progressOn({ isTTY: false, write: (more) => (text += more) });
  const cause = {
    subject: 'a.test',
    code: 'FAILED_NOT_VISIBLE',
    message: 'Not found.',
    records: ['a.test. A 192.0.2.1'],
  };
  const troubled = { message: 'Waiting.', trouble: { title: 'Not issued.', causes: [cause] } };
  const holding = (secondsLeft) => ({ message: 'Active.', endsAt: '2026-01-01T10:30:00Z', secondsLeft });
  for (const wait of [troubled, troubled, holding(1800), holding(1700)])
    progress.show({
      status: 'applying',
      plan: { steps },
      progress: [{ status: 'waiting', wait }],
      heldUpBy: [],
    });
  const heldUpBy = [{ id: 'c1', title: 'New\x1b domain', wait: holding(90) }];
  progress.show({ status: 'queued', plan: { steps }, progress: [], heldUpBy });
  expect(text.trimEnd().split('\n')).toEqual([
    'Not issued.',
    '  a.test (FAILED_NOT_VISIBLE): Not found.',
    '  a.test. A 192.0.2.1',
    'Active. 30 minutes left, until 2026-01-01 10:30:00 UTC.',
    'Queued behind “New domain” (c1). To run this one first, withdraw that change.',
    '  Active. 90 seconds left, until 2026-01-01 10:30:00 UTC.',
  ]);
});
