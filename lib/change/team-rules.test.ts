import { describe, expect, it } from 'vitest';
import { statusOf } from './life';
import { awaitedBy, factsOf, factsOfPreview, judgeRule, lackOf, whyHeld } from './team-rules';

const SAM = { id: 'sam', name: 'Sam', email: 'sam@example.com' };
const GROUP = { kind: 'approval', risks: ['protection-removed'], group: { id: 'g', name: 'Security' } };
const CLEAN = { steps: [], risks: [], unchecked: [] };
const RISKY = { ...CLEAN, risks: [{ kind: 'protection-removed' }] };

const judge = (rule, proposal, more = {}) =>
  judgeRule(rule, {
    plans: [factsOf({ plan: CLEAN, ...proposal })],
    ticket: null,
    approvedBy: [],
    approversIn: () => [SAM],
    ...more,
  });

it('keeps a change from reading as approved, also where no approval is needed', () => {
  const read = (heldByRules) =>
    statusOf({ status: 'proposed', approvals: 0, heldByRules }, { approvalsNeeded: 0 });
  expect([read(false), read(true)]).toEqual(['approved', 'proposed']);
});

describe('a rule for a group', () => {
  it('is met only by a member', () => {
    expect(judge(GROUP, { plan: RISKY }, { approvedBy: ['other'] })).toMatchObject({
      state: 'unmet',
      approvers: [SAM],
    });
    expect(judge(GROUP, { plan: RISKY }, { approvedBy: ['sam'] })).toMatchObject({
      state: 'met',
      detail: 'Approved by Sam.',
    });
    expect(judge(GROUP, { plan: { ...CLEAN, risks: [{ kind: 'capacity-drops' }] } }).state).toBe(
      'not-needed',
    );
  });

  it('stays unmet with nobody to meet it, and is then the author’s to see to', () => {
    const verdict = judge(GROUP, { plan: RISKY }, { approvedBy: ['sam'], approversIn: () => [] });
    expect(whyHeld([verdict])).toMatch(/^A team rule is not met.*Nobody in Security can approve it/);
    expect([awaitedBy([verdict], 'author'), awaitedBy([judge(GROUP, { plan: RISKY })], 'author')]).toEqual([
      ['author'],
      ['sam'],
    ]);
  });

  it.each([
    ['a part was not checked', { plan: { ...CLEAN, unchecked: ['An expression.'] } }],
    ['a list could not be read', { unread: ['The policies.'] }],
    ['the plan is older than the checks', { plan: { ...CLEAN, unchecked: undefined } }],
  ])('holds where %s', (_case, proposal) => {
    expect(judge(GROUP, proposal)).toMatchObject({
      state: 'unmet',
      detail: expect.stringMatching(/not checked/),
    });
  });

  it('counts what is live, and unknown health only for the risks that health can show', () => {
    const capacity = { ...GROUP, risks: ['capacity-drops'] };
    expect(judge(capacity, { live: { risks: [{ kind: 'capacity-drops' }], unchecked: [] } }).state).toBe(
      'unmet',
    );
    const live = { risks: [], unchecked: [{ message: 'No answer.' }] };
    expect([judge(capacity, { live }).state, judge(GROUP, { live }).state]).toEqual(['unmet', 'not-needed']);
  });

  it('reads a batch’s preview as it reads the change', () => {
    const steps = [{ traffic: 'interrupted' }];
    expect(factsOfPreview({ risks: [], calls: steps, unchecked: [], unread: ['A list.'] })).toEqual(
      factsOf({ plan: { ...CLEAN, steps }, unread: ['A list.'] }),
    );
  });
});

it.each([
  ['', null, 'unmet'],
  ['', ',', 'unmet'],
  ['', 'anything', 'met'],
  ['CHG-', 'CHG-', 'unmet'],
  ['CHG-', 'XCHG-1', 'unmet'],
  ['CHG-', 'OPS-2, CHG-1', 'met'],
  ['.*', 'CHG-1', 'unmet'],
])('with the prefix “%s”, the ticket %s leaves the rule %s', (prefix, ticket, state) => {
  expect(judge({ kind: 'ticket', prefix }, {}, { ticket }).state).toBe(state);
});

it.each([
  ['that finding', { findings: [{ check: 'guard-bypass' }], gaps: [] }, 'unmet'],
  ['another finding', { findings: [{ check: 'no-logging' }], gaps: [] }, 'met'],
  ['no check of findings', undefined, 'unmet'],
  ['a gap that may hide any', { findings: [], gaps: [{}] }, 'unmet'],
  [
    'a gap that is listed under a sister check',
    { findings: [], gaps: [{ check: 'no-cloud-armor' }] },
    'unmet',
  ],
  ['a gap in another check', { findings: [], gaps: [{ check: 'old-tls' }] }, 'met'],
])('judges a rule against a finding, given %s', (_case, introduced, state) => {
  expect(judge({ kind: 'findings', checks: ['guard-bypass'] }, { introduced }).state).toBe(state);
});

it.each([
  [{ unmetRules: ['ticket'] }, 'ticket'],
  [{ unmetRules: ['ticket', 'findings'] }, 'findings'],
  [{ unmetRules: ['ticket', 'approval'] }, undefined],
  [{ unmetRules: ['ticket'], approvals: 0 }, undefined],
  [{ unmetRules: ['ticket'], status: 'rejected' }, undefined],
  [{ unmetRules: [] }, undefined],
])('a change with %j lacks %s', (change, lack) => {
  expect(lackOf({ status: 'proposed', approvals: 1, ...change } as never, { approvalsNeeded: 1 })).toBe(lack);
});
