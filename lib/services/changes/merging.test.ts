import { describe, expect, it } from 'vitest';
import { inProject } from '@/lib/db/client';
import { findDrifts } from '@/lib/db/drifts';
import { withResource } from '@/lib/model/document';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { isFull } from '@/test/depth';
import { bucket, bucketSite, playTeam } from '@/test/team-model';
import { getDraft, saveDraft } from '../drafts';
import { acceptDrift, snoozeDrift } from '../drift/decisions';
import { ignoreField } from '../drift/ignore-rules';
import { recordDrift } from '../drift/ledger';
import { scanNow } from '../drift/scan';
import { getConflicts, mergeDraft } from './conflicts';
import { proposeDraft, proposeRevert } from './propose';
import { getChange } from './queries';
import { replanChange } from './replan';
import { previewRollback, proposeUndo, rollBackChange } from './reverse';
import { reopenChange } from './review';
import { resumeChange } from './start';

const app = useConsole();

const messageOf = async (call) => (await refusalOf(call)).message;
const both =
  (...edits) =>
  (document) =>
    edits.reduce((next, edit) => edit(next), document);

async function site(name) {
  const { loadBalancerId: id } = await app.land(await app.proposeNew(bucketSite(name, [bucket(name)])));
  const [map, files] = ['urlMaps', 'backendBuckets'].map((collection) => inSandbox(collection, name));
  const propose = async (title, edit) =>
    (await proposeDraft(app.author, await app.draftEdit(name, edit), { title })).id;
  async function drift() {
    await scanNow(app.author, app.projectId);
    return findDrifts({ projectIds: [app.projectId], loadBalancerId: id, open: true });
  }
  return { id, map, files, propose, drift };
}

const failOn = (path) =>
  app.emulator.injectFault({ kind: 'error', status: 400, method: 'update', path, count: 1 });

describe('a conflict', () => {
  it('is announced, shown with both values, and settled at the same link', async () => {
    const { map, files, propose } = await site('contested');
    const hosts = (name) => setting(map, 'hostRules[0].hosts[1]', name);
    const id = await propose('Mine', both(setting(files, 'description', 'Mine'), hosts('b.example.com')));
    await app.land(
      await propose('Theirs', both(setting(files, 'description', 'Theirs'), hosts('a.example.com'))),
    );
    const field = { resource: files, path: 'description' };
    expect((await getChange(app.author, id)).nextPlan.conflicts).toEqual([field]);
    expect((await refusalOf(replanChange(app.author, id))).problems[0].message).toMatch(/Theirs.*Mine/);

    const draft = (await reopenChange(app.author, id)).id;
    const { conflicts, ...seen } = await getConflicts(app.author, draft);
    expect(conflicts).toEqual([{ ...field, latest: 'Theirs', draft: 'Mine' }]);
    const choices = [{ ...field, keep: 'draft' }];
    expect(await messageOf(mergeDraft(app.author, draft, { ...seen, choices: [] }))).toMatch(
      /Choose a value/,
    );
    expect(await messageOf(mergeDraft(app.author, draft, { ...seen, latestRevision: 1, choices }))).toMatch(
      /meanwhile/,
    );
    await mergeDraft(app.author, draft, { ...seen, choices });
    expect((await getDraft(app.author, draft)).baseRevision).toBe(2);
    expect(await proposeDraft(app.author, draft)).toEqual({ id });
    await app.land(id);
    expect((await app.emulator.get(files)).description).toBe('Mine');
    expect((await app.emulator.get(map)).hostRules[0].hosts).toHaveLength(3);
  });

  it('with a hand edit is refused where the two together are invalid, and said where it is overwritten', async () => {
    const { map, files, propose } = await site('mixed');
    const id = await propose('Describe', setting(files, 'description', 'Mine'));
    await app.emulator.patch(files, { description: 'On-call' });
    expect((await app.run(id)).nextPlan.overwrites).toEqual([{ resource: files, path: 'description' }]);

    const { hostRules } = await app.emulator.get(map);
    await app.emulator.patch(map, {
      hostRules: [...hostRules, { hosts: ['hand.example.com'], pathMatcher: 'two' }],
    });
    const dropsMatcher = both(
      setting(map, 'hostRules[1]', undefined),
      setting(map, 'pathMatchers[1]', undefined),
    );
    expect((await refusalOf(propose('Drop', dropsMatcher))).problems[0].message).toMatch(
      /outside Plumbline.*two/,
    );
  });
});

describe('an undo', () => {
  it('names the later change that is in its way, and is not offered twice', async () => {
    const { map, propose } = await site('undone');
    const assets = bucket('undone-assets');
    const added = await app.land(await propose('Add a bucket', (document) => withResource(document, assets)));
    const host = await app.land(
      await propose(
        'Add a host',
        setting(map, 'hostRules[2]', { hosts: ['a.example.com'], pathMatcher: 'one' }),
      ),
    );
    await app.land(await propose('Make it the default', setting(map, 'defaultService', assets.selfLink)));
    const moved = await app.land(
      await propose('Move the host', setting(map, 'hostRules[2].pathMatcher', 'two')),
    );
    expect(await messageOf(proposeUndo(app.author, added.id))).toMatch(
      /later revisions: “Make it the default”\. .*restore revision 1/,
    );
    expect(await messageOf(proposeUndo(app.author, host.id))).toMatch(
      /later revisions: “Move the host”\. .*restore revision 2/,
    );
    expect((await getChange(app.author, host.id)).revisionBefore).toBe(2);

    await app.land((await proposeUndo(app.author, moved.id)).id);
    expect((await getChange(app.author, moved.id)).may.undo).toEqual({
      allowed: false,
      reason: 'It has been undone.',
    });
  });
});

describe('a rollback', () => {
  it('runs only as it was shown, and leaves a hand edit live, as drift', async () => {
    const { map, files, propose, drift } = await site('rolled');
    const id = await propose(
      'Describe',
      both(setting(files, 'description', 'Mine'), setting(map, 'description', 'Mine')),
    );
    failOn(map);
    expect((await app.run(id)).progress.map(({ status }) => status)).toEqual(['done', 'failed']);
    const first = await previewRollback(app.author, id);
    expect([first.steps.length, first.risks, first.failedChecks]).toEqual([1, [], []]);
    app.emulator.injectFault({ kind: 'missing-permission', permission: 'compute.backendBuckets.update' });
    expect((await previewRollback(app.author, id)).failedChecks.join()).toContain(
      'lacks compute.backendBuckets',
    );
    app.emulator.clearFaults();

    await app.emulator.patch(files, { description: 'On-call' });
    expect(await messageOf(rollBackChange(app.author, id, first))).toMatch(/has changed since you looked/);
    expect(await messageOf(rollBackChange(app.author, id, {}))).toMatch(/checksum/);
    const second = await previewRollback(app.author, id);
    expect(second).toMatchObject({ steps: [], risks: [{ message: expect.stringContaining('description') }] });
    expect((await app.ended((await rollBackChange(app.author, id, second)).id)).status).toBe('applied');
    expect((await app.emulator.get(files)).description).toBe('On-call');
    expect(await drift()).toMatchObject([{ path: 'description', values: { after: 'On-call' } }]);
    expect((await app.loadBalancer('rolled')).notKept).toEqual([]);
  });
});

describe('a pending revert', () => {
  it('has no twin, and does not run once its drift is accepted or ignored', async () => {
    const { id, map, files, drift } = await site('reverted');
    for (const link of [map, files]) await app.emulator.patch(link, { description: 'On-call' });
    const open = await drift();
    const [first, twin] = await Promise.all([1, 2].map(() => proposeRevert(app.author, id)));
    expect(twin).toEqual(first);

    await acceptDrift(app.author, id, [open.find(({ link }) => link === files).id]);
    expect((await getChange(app.author, first.id)).nextPlan.decided).toEqual([
      { resource: files, path: 'description' },
    ]);
    expect(await app.run(first.id)).toMatchObject({
      status: 'stale',
      outcome: { message: expect.stringContaining('accepted or ignored') },
    });
    await replanChange(app.author, first.id);
    failOn(map);
    expect(await app.run(first.id)).toMatchObject({ status: 'failed', plan: { steps: [{ resource: map }] } });

    await ignoreField(app.author, id, { resource: map, path: 'description', reason: 'On-call’s notes.' });
    await resumeChange(app.author, first.id);
    expect((await app.ended(first.id)).outcome.message).toMatch(/accepted or ignored/);
    for (const link of [map, files]) expect((await app.emulator.get(link)).description).toBe('On-call');
  });
});

it('drift that was stored under a rule’s whole list gives way to drift of the one host, and keeps its snooze', async () => {
  const { id, map, drift } = await site('stored');
  const [before, other] = (await app.emulator.get(map)).hostRules;
  const after = { ...before, hosts: ['hand.example.com', ...before.hosts] };
  await app.emulator.patch(map, { hostRules: [after, other] });
  await inProject(app.projectId, async (tx) => {
    for (const [side, rule] of Object.entries({ before, after }))
      await recordDrift(tx, {
        difference: { kind: 'changed', resource: map, path: `hostRules[hosts=${rule.hosts}]`, [side]: rule },
        suspects: [],
        at: new Date(),
      });
  });
  const snoozedUntil = new Date(Date.now() + 3_600_000);
  for (const row of await findDrifts({ projectIds: [app.projectId], loadBalancerId: id }))
    await snoozeDrift(app.author, row.id, { until: snoozedUntil.toISOString() });
  expect(await drift()).toMatchObject([{ path: 'hostRules[hosts=hand.example.com]', snoozedUntil }]);
  const closed = await findDrifts({ projectIds: [app.projectId], loadBalancerId: id });
  expect(closed.flatMap(({ events }) => events.flatMap(({ details }) => details.reason ?? []))).toEqual([
    'superseded',
    'superseded',
  ]);
});

describe('two people at work on shared resources', () => {
  const MOVES = 'accept apply fail handEdit ignore propose restore revert revise rollBack undo'.split(' ');
  const games = isFull
    ? [
        [5, 50],
        [1, 50],
      ]
    : [[5, 22]];
  it.each(games)(
    'lose no edit, and write only what was shown (seed %i)',
    { timeout: 600_000 },
    async (seed, length) => {
      const story = await playTeam(app, seed, length);
      // The short game must have every move.
      if (seed === 5) expect(story).toEqual(expect.arrayContaining(MOVES));
    },
  );
});

it('a draft that only regroups hosts is told so, and its next change sends the grouping', async () => {
  const { map, propose } = await site('regrouped');
  await app.land(await propose('Two hosts', setting(map, 'hostRules[0].hosts[1]', 'b.example.com')));
  const [{ hosts, pathMatcher }, other] = (await app.emulator.get(map)).hostRules;
  const apart = hosts.map((host) => ({ hosts: [host], pathMatcher }));
  const draft = await app.draftEdit('regrouped', setting(map, 'hostRules', [...apart, other]));
  expect(await messageOf(proposeDraft(app.author, draft))).toMatch(/only groups or orders the same hosts/);
  const { document, version } = await getDraft(app.author, draft);
  const more = setting(map, 'hostRules[1].hosts[1]', 'c.example.com');
  await saveDraft(app.author, draft, { document: more(document), version });
  await app.land((await proposeDraft(app.author, draft)).id);
  expect((await app.emulator.get(map)).hostRules).toHaveLength(3);
});
