import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { countPages, letPagesGoFirst } from './pages-first';

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(() => vi.useRealTimers());

it('holds a scan until the page is made', async () => {
  const order = [];
  countPages(1);
  const waiting = letPagesGoFirst().then(() => order.push('scan'));
  await new Promise((resolve) => setTimeout(resolve, 30));
  order.push('page');
  countPages(-1);
  await waiting;
  expect(order).toEqual(['page', 'scan']);
});

it('lets a scan go on while pages never stop', async () => {
  countPages(1);
  const waiting = letPagesGoFirst();
  vi.setSystemTime(Date.now() + 2_000);
  await expect(waiting).resolves.toBeUndefined();
  countPages(-1);
});
