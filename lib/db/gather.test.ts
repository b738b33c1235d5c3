import { expect, it } from 'vitest';
import { useUnscheduledConsole } from '@/test/console';
import { transaction } from './client';
import { gathered, sideBySide } from './gather';
import { claimPoll, findPoll, releasePoll } from './polls';
import { findProject, insertProject, markOperationsRead } from './projects';

useUnscheduledConsole();

function doubling() {
  const statements = [];
  const double = gathered(async (numbers: number[]) => {
    statements.push(numbers);
    return numbers.map((number) => 2 * number);
  });
  return { statements, double };
}

it('sends one statement for each round of queries, and gives each item its own answer', async () => {
  const { statements, double } = doubling();
  expect(await sideBySide([1, 2, 3], async (number) => double(await double(number)))).toEqual([4, 8, 12]);
  expect(statements).toEqual([
    [1, 2, 3],
    [2, 4, 6],
  ]);
});

it('shares no statement with an item that has opened a transaction of its own', async () => {
  const { statements, double } = doubling();
  await sideBySide([1, 2, 3], (number) => (number === 2 ? transaction(() => double(2)) : double(number)), 20);
  expect(statements.toSorted()).toEqual([[1, 3], [2]]);
});

it('fails only when every item has ended', async () => {
  const { statements, double } = doubling();
  const work = async (number) =>
    number === 1 ? Promise.reject(new Error('First')) : double(await double(number));
  await expect(sideBySide([1, 2], work)).rejects.toThrow('First');
  expect(statements).toEqual([[2], [4]]);
});

it('keeps apart the polls of projects that share their statements', async () => {
  const ids = [];
  for (const name of ['one', 'two', 'held'])
    ids.push((await insertProject({ connection: 'sandbox', name })).id);
  const at = new Date('2020-01-02T03:04:05.678Z');
  await claimPoll(ids[0], 'earlier');
  await releasePoll(ids[0], 'earlier', { failures: 2, trouble: 'Bad \0 reply', troubleSince: at });
  await claimPoll(ids[2], 'another console');

  const claimed = await sideBySide([...ids, 'gone'], (id) => claimPoll(id, 'this'));
  expect(claimed.map((row) => row?.projectId)).toEqual([ids[0], ids[1], undefined, undefined]);
  await sideBySide(ids, async (id) => {
    await markOperationsRead(id, at, id === ids[1] ? ['global'] : []);
    await releasePoll(id, 'this', id === ids[0] ? {} : { failures: 1, notBefore: at });
  });
  expect(await Promise.all(ids.map(findPoll))).toMatchObject([
    { holder: null, failures: 2, notBefore: null, trouble: 'Bad \uFFFD reply', troubleSince: at },
    { holder: null, failures: 1, notBefore: at, trouble: null },
    { holder: 'another console', failures: 0 },
  ]);
  expect(await sideBySide(ids, findProject)).toMatchObject(
    [[], ['global'], []].map((operationsMissed) => ({ operationsMissed, operationsReadAt: at })),
  );
});
