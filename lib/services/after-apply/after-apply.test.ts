import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { watchLines } from '@/lib/change/watch';
import { findDueWatchIds } from '@/lib/db/change-watches';
import { db } from '@/lib/db/client';
import { inSandbox, refusalOf, setting, useUnscheduledConsole } from '@/test/console';
import { inFull, sampled } from '@/test/depth.js';
import { collectHealth } from '../backend-health/collect';
import { proposeDeletion, proposeDraft } from '../changes/propose';
import { getChange } from '../changes/queries';
import { replanChange } from '../changes/replan';
import { proposeUndo } from '../changes/reverse';
import { reopenChange } from '../changes/review';
import { describeEvent } from '../notifications/wording';
import { lookAfterApply } from './look';

const SETTINGS = {
  PLUMBLINE_WATCH_MINUTES: '5',
};
const app = useUnscheduledConsole(() => SETTINGS);
const blog = inSandbox('backendServices', 'blog');
let timeoutSec = 40;

const pass = (minutes) => vi.setSystemTime(Date.now() + minutes * 61_000);

beforeAll(() => void vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true }));
afterAll(() => void vi.useRealTimers());
afterEach(async () => {
  app.emulator.setTraffic({ target: blog, errorRate: 0.001 });
  app.emulator.setHealth({ target: blog, state: 'HEALTHY' });
  await db().changeWatch.updateMany({ data: { dueAt: null } });
  pass(7);
});

const propose = async (notes = {}, edit = setting(blog, 'timeoutSec', ++timeoutSec)) =>
  (await proposeDraft(app.author, await app.draftEdit('blog', edit), notes)).id;

async function applied(notes?, edit?) {
  await collectHealth(60);
  return (await app.land(await propose(notes, edit))).id;
}

/** A round of health checks and a look, after each of these numbers of minutes. */
async function watchAfter(id, ...steps) {
  for (const minutes of steps) {
    pass(minutes);
    await collectHealth(60);
    await lookAfterApply(id);
  }
  return (await getChange(app.author, id)).watch;
}

const told = async (id) =>
  (await db().announcement.findMany({ orderBy: { id: 'asc' } }))
    .map(({ event }) => event)
    .filter(({ type, change }) => type === 'change.worsened' && change.id === id);

const breakRequests = () => app.emulator.setTraffic({ target: blog, errorRate: 0.2 });
const liveTimeout = async () => (await app.emulator.get(blog)).timeoutSec;

describe('the watch after an apply', () => {
  it('says no worse only at its end, asks nothing about health itself, and then costs nothing', async () => {
    const id = await applied();
    expect(await watchAfter(id, 1)).toMatchObject({
      status: 'watching',
      checks: [{ verdict: 'too-little', detail: expect.stringContaining('late') }, { verdict: 'fine' }],
    });
    expect((await watchAfter(id, 6)).status).toBe('watching');
    pass(3);
    const { getHealth } = app.emulator.calls();
    await lookAfterApply(id);
    expect(app.emulator.calls().getHealth).toBe(getHealth);
    expect(watchLines(await getChange(app.author, id))).toEqual([
      'Health and errors were no worse.',
      expect.stringMatching(/^No worse: Errors of blog\. In 5 minutes after .* in 5 minutes before\.$/),
      expect.stringMatching(/^No worse: Health of blog\./),
    ]);
    pass(2);
    expect([await findDueWatchIds(), await told(id)]).toEqual([[], []]);
  });

  inFull(it)('says what it could not check', async () => {
    const id = await applied();
    app.emulator.injectFault({ kind: 'missing-permission', permission: 'monitoring.timeSeries.list' });
    pass(17);
    await lookAfterApply(id);
    expect(watchLines(await getChange(app.author, id))).toEqual([
      'Health and errors could not be checked.',
      expect.stringContaining('roles/monitoring.viewer'),
      expect.stringContaining('Health checks in the background are off'),
    ]);
  });

  inFull(it)('tells once of more errors, and undoes nothing unasked', async () => {
    const id = await applied();
    breakRequests();
    const watch = await watchAfter(id, 7, 1);
    expect([watch.status, watch.undo, await liveTimeout()]).toEqual(['worse', undefined, timeoutSec]);
    const events = await told(id);
    expect(events.map((event) => describeEvent(event, new Date()).summary)).toEqual([
      expect.stringMatching(
        /^blog: things got worse .* You can undo it .* Errors of blog: In 2 minutes after/,
      ),
    ]);
  });

  inFull(it)('tells when requests stop, which leaves no error', async () => {
    const { live } = await app.loadBalancer('blog');
    const send = (requestsPerSecond) => {
      for (const { kind, selfLink } of live)
        if (kind === 'compute#forwardingRule')
          app.emulator.setTraffic({ target: selfLink, requestsPerSecond });
    };
    const id = await applied();
    send(0);
    const { status } = await watchAfter(id, 7);
    send(100);
    expect([status, ...(await told(id)).map(({ message }) => message)]).toEqual([
      'worse',
      expect.stringMatching(
        /^Requests to blog: In \d minutes after the change, Monitoring shows no requests/,
      ),
    ]);
  });

  inFull(it)('ends when a person undoes the change', async () => {
    const id = await applied();
    await app.land((await proposeUndo(app.author, id)).id);
    expect((await watchAfter(id, 1)).status).toBe('undone');
  });
});

describe('the automatic undo', () => {
  inFull(it)('is part of a version: a new plan keeps it, and adding it voids the approval', async () => {
    const id = await propose();
    await app.approve(id);
    await proposeDraft(app.author, (await reopenChange(app.author, id)).id, { autoUndo: true });
    expect(await getChange(app.reviewer, id)).toMatchObject({
      status: 'proposed',
      version: 2,
      autoUndo: true,
      sinceLast: { autoUndo: true },
    });
    expect((await getChange(app.reviewer, id, 1)).autoUndo).toBeUndefined();
    await app.emulator.patch(blog, { timeoutSec: 31 });
    await replanChange(app.author, id);
    expect(await app.land(id)).toMatchObject({ version: 3, autoUndo: true });

    const deletion = proposeDeletion(app.author, (await app.loadBalancer('blog')).id, { autoUndo: true });
    expect((await refusalOf(deletion)).message).toContain('Only an edit');
  });

  it('goes back once when health is lost, across a restart, and is not watched itself', async () => {
    const before = await liveTimeout();
    const id = await applied({ autoUndo: true });
    app.emulator.setHealth({ target: blog, state: 'UNHEALTHY' });
    expect((await watchAfter(id, 1)).status).toBe('watching');
    await app.restart();
    pass(1);
    await collectHealth(60);
    await Promise.all([lookAfterApply(id), lookAfterApply(id)]);
    const { watch, followedBy } = await app.until(id, ({ watch }) => watch.undo?.changeId);
    expect(followedBy.map((undo) => undo.id)).toEqual([watch.undo.changeId]);
    const undo = await app.ended(watch.undo.changeId);
    expect(undo).toMatchObject({ status: 'applied', approvals: 0, appliedByName: 'Plumbline' });
    expect([undo.watch, undo.autoUndo, await liveTimeout()]).toEqual([undefined, undefined, before]);
    expect((await watchAfter(id, 1)).undo.status).toBe('applied');
    expect((await told(id)).map((event) => event.undo)).toEqual(['automatic']);
  });

  for (const [outcome, isMended, status, news] of [
    ['helped', true, 'no-worse', ['automatic']],
    ['did not help', false, 'worse', ['automatic', 'did-not-help']],
  ])
    inFull(it)(`finds out that it ${outcome}`, async () => {
      const id = await applied({ autoUndo: true });
      breakRequests();
      await watchAfter(id, 7);
      await app.until(id, ({ watch }) => watch.undo.status === 'applied');
      if (isMended) app.emulator.setTraffic({ target: blog, errorRate: 0.001 });
      expect((await watchAfter(id, 1)).afterUndo.status).toBe('watching');
      expect((await watchAfter(id, 6, 6)).afterUndo.status).toBe(status);
      expect(watchLines(await getChange(app.author, id)).join(' ')).toMatch(/In \d minutes after the undo/);
      pass(2);
      expect([await findDueWatchIds(), (await told(id)).map((event) => event.undo)]).toEqual([[], news]);
    });

  inFull(it)('takes back a new resource, a new list item and a field that was unset', async () => {
    const { document } = await app.loadBalancer('blog');
    const service = document.resources.find(({ selfLink }) => selfLink.endsWith(blog));
    const [next, map] = [inSandbox('backendServices', 'blog-next'), inSandbox('urlMaps', 'blog')];
    const id = await applied({ autoUndo: true }, (draft) =>
      [
        setting(map, 'hostRules', [{ hosts: ['next.example.com'], pathMatcher: 'next' }]),
        setting(map, 'pathMatchers', [{ name: 'next', defaultService: next }]),
        setting(blog, 'customResponseHeaders', ['X-Next: 1']),
      ].reduce((edited, edit) => edit(edited), {
        ...draft,
        resources: [...draft.resources, { ...service, selfLink: next, name: 'blog-next' }],
      }),
    );
    app.emulator.setTraffic({ target: next, errorRate: 0.5 });
    const { checks } = await watchAfter(id, 7);
    expect(checks).toContainEqual(
      expect.objectContaining({
        subject: expect.stringContaining('new service blog-next'),
        verdict: 'worse',
      }),
    );
    const { watch } = await app.until(id, ({ watch }) => /applied|left/.test(watch.undo.status));
    expect(watch.undo).toEqual({ status: 'applied', changeId: expect.any(String) });
    expect((await app.loadBalancer('blog')).document).toEqual(document);
  });

  it.each(
    sampled(
      [
        [
          'a later change',
          () => applied({ title: 'Later' }, setting(blog, 'description', 'Later')),
          '“Later” came later',
        ],
        ['a person’s own undo', (id) => proposeUndo(app.author, id), 'proposed its undo already'],
        ['a long absence', () => pass(60), 'too much time has passed'],
        ['a hand edit', () => app.emulator.patch(blog, { timeoutSec: 99 }), 'in a way that was not reviewed'],
      ],
      1,
    ),
  )('is left for a person after %s', async (_, meanwhile, reason) => {
    const id = await applied({ autoUndo: true });
    breakRequests();
    await meanwhile(id);
    const live = await liveTimeout();
    await watchAfter(id, 7);
    const { watch } = await app.until(id, ({ watch }) => watch.undo.status !== 'pending');
    expect(watch.undo).toEqual({ status: 'left', reason: expect.stringContaining(reason) });
    expect(await liveTimeout()).toBe(live);
    expect((await told(id)).map((event) => event.undo)).toEqual(['automatic', 'left']);
  });

  inFull(it)('says so when the undo itself fails', async () => {
    const id = await applied({ autoUndo: true });
    breakRequests();
    for (const method of ['PATCH', 'PUT']) app.emulator.injectFault({ kind: 'error', method, status: 400 });
    await watchAfter(id, 7);
    await app.until(id, ({ watch }) => /applied|left/.test(watch.undo.status));
    expect((await watchAfter(id, 1)).undo.reason).toContain('it is failed');
    expect((await told(id)).map((event) => event.undo)).toEqual(['automatic', 'left']);
  });
});
