import { expect, test } from 'vitest';
import { effectLines, followUpLines, nextPlanLines } from './changes';

const field = { resource: 'projects/p/global/backendServices/web', path: 'timeoutSec' };
const outlook = { conflicts: [], overwrites: [], decided: [], namesTaken: [] };

test('an approver reads what was not checked', () => {
  const plan = { summary: [], risks: [], problems: [], unchecked: ['Its rules could not be read.'] };
  expect(effectLines({ plan, warnings: [] })).toEqual(['  Not checked: Its rules could not be read.']);
});

test('an approver reads what the approval also covers', () => {
  const preview = {
    risks: [{ message: 'Unguarded.' }],
    unchecked: [],
    changes: [{ ...field, before: 5, after: 9 }],
  };
  const parts = [{ title: 'Put it back', dueAt: '2030-01-01T09:00:00.000Z', preview }];
  expect(followUpLines({ followUps: { parts } })).toEqual([
    expect.stringMatching(/^Later, under the same approval, at .*09:00.*: Put it back$/),
    '  Risk: Unguarded.',
    expect.stringMatching(/web .*timeoutSec.*5.*9/),
  ]);
  expect(followUpLines({ followUps: { parts, isWithdrawn: true } })).toEqual([]);
});

test('a new plan is said to leave what moved only where it does', () => {
  expect(nextPlanLines({ nextPlan: outlook })).toEqual([expect.stringContaining('keeps the other changes')]);
  for (const [list, words] of Object.entries({
    conflicts: 'Revise',
    overwrites: 'overwrite',
    decided: 'not revert',
  }))
    expect(nextPlanLines({ nextPlan: { ...outlook, [list]: [field] } })).toEqual([
      expect.stringContaining(words),
    ]);
});
