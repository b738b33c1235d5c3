import path from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { restoreBackup } from '@/lib/db/backup/restore';
import { backUp, db } from '@/lib/db/client';
import { insertProject } from '@/lib/db/projects';
import { DAY_MS, HOUR_MS } from '@/lib/model/time';
import { onClock } from '@/lib/model/time-zone';
import { settings } from '@/lib/settings';
import { proposeParts } from '@/test/batches';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { inFull } from '@/test/depth.js';
import { administrator, person } from '@/test/people';
import { setDisabled } from '../accounts/people';
import { listAudit, PLUMBLINE } from '../audit';
import { getAuditReport } from '../audit-report';
import { advanceBatch } from '../batches/advance';
import { applyBatch, approveBatch, rejectBatch, withdrawBatch } from '../batches/decide';
import { getBatch } from '../batches/queries';
import { proposeDeletion } from '../changes/propose';
import { getChange, listChanges } from '../changes/queries';
import { replanChange } from '../changes/replan';
import { rejectChange, withdrawChange } from '../changes/review';
import { applyChange, applyInEmergency, resumeChange } from '../changes/start';
import { transition } from '../changes/transition';
import { describeEvent } from '../notifications/wording';
import { jobs, runtime } from '../runtime';
import { addRule, removeRule } from '../team-rules/rules';
import { createToken, revokeToken, userForToken } from '../tokens';
import { scheduleBatch, unscheduleBatch } from './batch-schedule';
import { freezeNow, listClosedProjects } from './freeze';
import { addFreeze, addWindow, editFreeze, editWindow, listWindows, removeWindow } from './manage';
import { applyOnTime } from './on-time';
import { scheduleChange, unscheduleChange } from './schedule';

const app = useConsole();

const BLOG = inSandbox('backendServices', 'blog');
let seconds = 100;

const fromNow = (ms) => new Date(Date.now() + ms).toISOString();
const messageOf = async (call) => (await refusalOf(call)).message;
const read = (id) => getChange(app.author, id);
const liveTimeout = async () => (await app.emulator.get(BLOG)).timeoutSec;
const freeze = (more = {}) => addFreeze(app.author, app.projectId, { reason: 'Sale', ...more });
const propose = () => app.proposeEdit('blog', setting(BLOG, 'timeoutSec', ++seconds));
const waitingIds = async () => (await listChanges(app.author, { waiting: true })).map(({ id }) => id);
const historyOf = async (id) => (await read(id)).history.map(({ kind }) => kind);

async function approved(reviewer = app.reviewer) {
  const id = await propose();
  await app.approve(id, reviewer);
  return id;
}

const setFor = (id, user = app.author) => scheduleChange(user, id, { at: fromNow(HOUR_MS) });

/** Moves a set time to a moment ago, or longer. */
async function bringForward(id, lateMs = 0, table = 'change') {
  const { schedule } = await db()[table].findUnique({ where: { id } });
  const at = fromNow(-lateMs);
  await db()[table].update({ where: { id }, data: { applyAt: at, schedule: { ...schedule, at } } });
}

async function atItsTime(id, lateMs = 0) {
  await bringForward(id, lateMs);
  await applyOnTime(id);
  return app.ended(id);
}

async function toldOf(id) {
  const rows = await db().announcement.findMany({ where: { key: { startsWith: `apply.failed ${id}` } } });
  return rows.map(({ event, at }) => describeEvent(event, at).summary);
}

afterEach(() => db().changeWindow.deleteMany());

describe('a set time', () => {
  it('applies once, in the scheduler’s name, however many consoles find it due', async () => {
    const [id, editor] = [await approved(), await person({ [app.projectId]: 'editor' })];
    const time = { at: `${fromNow(2 * DAY_MS).slice(0, 10)} 22:00`, timeZone: 'asia/tokyo' };
    await Promise.all([scheduleChange(editor, id, time), scheduleChange(editor, id, time)]);
    await applyOnTime(id);
    const [listed] = await listChanges(app.author);
    expect(listed).toMatchObject({
      status: 'approved',
      applyAt: expect.stringContaining('T13:00'),
      waitsForMe: false,
    });
    expect((await read(id)).schedule.when).toMatch(/22:00 Asia\/Tokyo$/);

    await bringForward(id);
    await Promise.all([applyOnTime(id), applyOnTime(id), applyOnTime(id)]);
    expect(await app.ended(id)).toMatchObject({
      status: 'applied',
      appliedByName: editor.name,
      applyAt: undefined,
      schedule: undefined,
    });
    expect(await historyOf(id)).toEqual(['proposed', 'approved', 'scheduled', 'applied']);
    expect(await liveTimeout()).toBe(seconds);
    expect(await messageOf(unscheduleChange(editor, id))).toBe(
      'It is too late to cancel. It has been applied.',
    );
  });

  it('does not run a plan that has gone stale, and tells the author', async () => {
    const id = await approved();
    await setFor(id);
    await app.emulator.patch(BLOG, { timeoutSec: 7 });
    expect(await atItsTime(id)).toMatchObject({
      status: 'stale',
      missedBecause: expect.stringContaining('Nothing was written'),
    });
    expect(await liveTimeout()).toBe(7);
    expect(await waitingIds()).toContain(id);
    expect(await toldOf(id)).toEqual([
      expect.stringMatching(/by Sandbox author was not applied on .* has changed since/),
    ]);
    await replanChange(app.author, id);
    expect((await read(id)).missedBecause).toBeUndefined();
    await app.land(id);
  });

  it('is refused in a known freeze, and stopped by a later one', async () => {
    const id = await approved();
    await setFor(id);
    await freeze({ endsAt: fromNow(DAY_MS) });
    expect((await read(id)).schedule.obstacle).toMatch(
      /^Changes are frozen: Sale\. Applies can start again on/,
    );
    expect(await refusalOf(setFor(id))).toMatchObject({ code: 'frozen' });
    expect(await atItsTime(id)).toMatchObject({
      status: 'approved',
      missedBecause: expect.stringContaining('frozen: Sale.'),
    });
    expect(await liveTimeout()).not.toBe(seconds);
    expect(await waitingIds()).toContain(id);
    expect(await toldOf(id)).toHaveLength(1);

    await scheduleChange(app.author, id, { at: fromNow(2 * DAY_MS) });
    expect(await read(id)).toMatchObject({ missedBecause: undefined, schedule: { obstacle: undefined } });
    await withdrawChange(app.author, id);
  });

  inFull(it)('asks for what Apply asks for, and for a time that can come', async () => {
    const id = await propose();
    expect(await messageOf(setFor(id))).toBe('It needs 1 more approval.');
    await app.approve(id);
    expect(await messageOf(setFor(id, await person({ [app.projectId]: 'viewer' })))).toMatch(/editor role/);
    for (const [input, words] of [
      [{ at: fromNow(-1000) }, /has passed/],
      [{ at: fromNow(91 * DAY_MS) }, /at most 90 days/],
      [{ at: fromNow(DAY_MS).slice(0, 16) }, /needs a time zone/],
      [{ at: fromNow(DAY_MS), timeZone: 'Paris' }, /time zone must be a name/],
      [{ at: fromNow(DAY_MS), version: 2 }, /you read version 2/],
    ])
      expect(await messageOf(scheduleChange(app.author, id, input))).toMatch(words);

    const { id: deletion } = await proposeDeletion(app.author, (await app.loadBalancer('blog')).id);
    const consent = await app.approve(deletion);
    expect(await messageOf(setFor(deletion))).toMatch(/type the load balancer’s name/);
    await scheduleChange(app.author, deletion, { ...consent, at: fromNow(HOUR_MS) });
    expect((await read(deletion)).applyAt).toBeDefined();
    for (const one of [id, deletion]) await withdrawChange(app.author, one);
  });

  inFull(
    it.each([
      ['a cancellation', (id) => unscheduleChange(app.reviewer, id)],
      ['a withdrawal', (id) => withdrawChange(app.author, id)],
      ['a request for changes', (id) => rejectChange(app.reviewer, id, 'No.')],
      [
        'a new version',
        (id) => app.emulator.patch(BLOG, { timeoutSec: 9 }).then(() => replanChange(app.author, id)),
      ],
      ['an apply by hand', (id) => applyChange(app.author, id).then(() => app.ended(id))],
    ]),
  )('ends with %s', async (_name, end) => {
    const id = await approved();
    await setFor(id);
    await end(id);
    expect(await db().change.findUnique({ where: { id } })).toMatchObject({ applyAt: null, schedule: null });
    expect(await historyOf(id)).toContain('unscheduled');
  });

  inFull(it)('meets a team rule that was added since', async () => {
    const id = await approved();
    await setFor(id);
    const rule = await addRule(app.author, app.projectId, { kind: 'ticket' });
    expect(await atItsTime(id)).toMatchObject({
      status: 'proposed',
      missedBecause: expect.stringMatching(/ticket/),
    });
    await removeRule(app.author, rule.id);
  });

  inFull(it)('is not queued behind a running change, but waits until it is too late', async () => {
    const [id, running] = [await approved(), await propose()];
    // As if another console held it.
    const lease = { leaseOwner: 'another', leaseUntil: fromNow(HOUR_MS) };
    await db().change.update({ where: { id: running }, data: { status: 'applying', ...lease } });
    await setFor(id);
    expect(await atItsTime(id)).toMatchObject({ status: 'approved', applyAt: expect.any(String) });
    expect((await atItsTime(id, 16 * 60_000)).missedBecause).toMatch(/needs the same resources/);
    await db().change.update({ where: { id: running }, data: { status: 'withdrawn' } });
  });

  inFull(it)('is judged with the rights and approvals that hold at the time', async () => {
    const [root, approver] = [await administrator(), await person({ [app.projectId]: 'approver' })];
    const id = await approved(approver);
    const missed = async (lateMs) => (await atItsTime(id, lateMs)).missedBecause;

    await setFor(id);
    expect(await missed(16 * 60_000)).toMatch(/within 15 minutes of its time/);

    const editor = await person({ [app.projectId]: 'editor' });
    const token = await createToken(editor, { name: 'CI', role: 'editor', days: 1 });
    const obstacle = async () => (await read(id)).schedule.obstacle;
    await scheduleChange(await userForToken(token.secret), id, { at: fromNow(2 * DAY_MS) });
    expect(await obstacle()).toMatch(/API token .* will not work then/);
    await setFor(id, await userForToken(token.secret));
    expect(await obstacle()).toBeUndefined();
    await revokeToken(editor, token.id);
    expect(await obstacle()).toMatch(/API token .* will not work then/);
    expect(await missed()).toMatch(/API token .* no longer works/);

    await setFor(id, editor);
    await db().membership.updateMany({ where: { userId: editor.id }, data: { role: 'viewer' } });
    expect(await obstacle()).toMatch(/can no longer apply it/);
    expect(await missed()).toMatch(/could not have applied it at that time. This needs the editor role/);

    await setFor(id);
    await setDisabled(root, approver.id, true);
    expect(await missed()).toMatch(/It needs 1 more approval/);
    expect(await waitingIds()).toContain(id);
    expect(await liveTimeout()).not.toBe(seconds);
  });
});

describe('a freeze', () => {
  it('stops an apply and says until when, and lets an emergency pass on the record', async () => {
    const id = await approved();
    await freeze({ endsAt: fromNow(DAY_MS) });
    const { code, message } = await refusalOf(applyChange(app.author, id));
    expect(code).toBe('frozen');
    expect(await read(id)).toMatchObject({
      status: 'approved',
      may: { apply: { reason: message } },
      maySchedule: { allowed: true },
    });

    await applyInEmergency(app.author, id, 'The site is down.');
    expect((await app.ended(id)).status).toBe('applied');
    expect(await historyOf(id)).toContain('passed-freeze');
    expect(await listAudit(app.author, { search: 'change.pass-freeze' })).toMatchObject([{ subjectId: id }]);
    const [from, to] = [-DAY_MS, DAY_MS].map((ms) => fromNow(ms).slice(0, 10));
    expect((await getAuditReport(app.author, { from, to })).rows.find((row) => row.id === id)).toMatchObject({
      exceptions: ['emergency', 'freeze'],
      notes: expect.arrayContaining(['Sandbox author overrode a freeze. Changes are frozen: Sale.']),
    });
  });

  inFull(it)('stops a resume, and lets a rollback and a way back pass', async () => {
    const id = await app.proposeNew(await app.site('half'));
    app.emulator.injectFault({ kind: 'failed-operation', method: 'insert', path: 'urlMaps', status: 400 });
    expect((await app.run(id)).status).toBe('failed');
    app.emulator.clearFaults();
    await freeze();
    expect(await messageOf(resumeChange(app.author, id))).toMatch(/frozen.*until an administrator/);
    const rollback = await app.rollBack(id);
    expect(rollback.status).toBe('applied');
    expect(await historyOf(rollback.id)).toContain('passed-freeze');

    const back = await propose();
    await transition(PLUMBLINE, { id: back, projectId: app.projectId }, 'goBack');
    await jobs().queue('apply', back);
    expect((await app.ended(back)).status).toBe('applied');
    expect(await historyOf(back)).toContain('passed-freeze');
  });

  it('is set by administrators, and is seen only by those who see its project', async () => {
    const [root, other] = [
      await administrator(),
      await insertProject({ connection: 'endpoint', name: 'other' }),
    ];
    const [editor, outsider] = [await person({ [app.projectId]: 'editor' }), await person()];
    expect(await messageOf(addFreeze(editor, app.projectId, { reason: 'Mine' }))).toMatch(
      /administrator role/,
    );
    expect(await messageOf(addFreeze(app.author, null, { reason: 'All' }))).toMatch(
      /administrator of the console/,
    );
    const forAll = await addFreeze(root, null, { reason: 'All' });
    expect(await freezeNow(other.id)).toMatchObject({ reason: 'Changes are frozen: All.' });
    expect(await freezeNow(app.projectId)).toBeUndefined();
    expect(await listWindows(editor)).toEqual({ freezes: [], windows: [], closed: [] });
    expect(await messageOf(removeWindow(editor, forAll.id))).toMatch(/no such/);

    const { id } = await freeze();
    expect(await listClosedProjects(editor)).toMatchObject([{ projects: [{ id: app.projectId }] }]);
    expect(await listClosedProjects(outsider)).toEqual([]);
    expect(await messageOf(removeWindow(outsider, id))).toMatch(/no such/);
    expect(await messageOf(removeWindow(editor, id))).toMatch(/administrator role/);
    await removeWindow(app.author, id);
    expect(await freezeNow(app.projectId)).toBeUndefined();
    expect((await listAudit(app.author, { search: 'freeze.lift' }))[0].summary).toMatch(
      /^Lifted the freeze “Sale” for plumbline-sandbox, from /,
    );
  });

  it('is edited in place, and keeps what is left out', async () => {
    const [end, later] = [fromNow(HOUR_MS), fromNow(DAY_MS)];
    const { id } = await freeze({ endsAt: end, timeZone: 'Asia/Tokyo' });
    const edit = (given, user = app.author) => editFreeze(user, id, given);
    const current = async () => (await listWindows(app.author)).freezes[0];
    const { startsAt } = await current();
    const shown = (time) => onClock(new Date(time), 'Asia/Tokyo');
    await edit({ reason: 'Sale', startsAt: shown(startsAt), endsAt: shown(end), timeZone: 'Asia/Tokyo' });
    expect(await listAudit(app.author, { search: 'freeze.edit' })).toEqual([]);

    await edit({ endsAt: later });
    expect(await current()).toMatchObject({
      id,
      reason: 'Sale',
      startsAt,
      endsAt: later,
      timeZone: 'Asia/Tokyo',
    });
    expect(await freezeNow(app.projectId, new Date(fromNow(2 * HOUR_MS)))).toBeDefined();
    await edit({ reason: 'Long sale', endsAt: '' });
    expect((await listAudit(app.author, { search: 'freeze.edit' }))[0].summary).toMatch(
      /“Sale”.* to .*It is now “Long sale”.*until it is lifted/,
    );

    const refused = [
      [{ endsAt: fromNow(-1000) }, /The end has passed/],
      [{ startsAt: later, endsAt: end }, /later than the start/],
      [{ endsAt: shown(later) }, /needs a time zone/],
      [{ reason: ' ' }, /Give the reason/],
    ];
    for (const [given, message] of refused) expect(await messageOf(edit(given))).toMatch(message);
    expect(await messageOf(edit({}, await person({ [app.projectId]: 'editor' })))).toMatch(
      /administrator role/,
    );
    await db().changeWindow.update({ where: { id }, data: { endsAt: new Date() } });
    expect(await messageOf(edit({ endsAt: later }))).toMatch(/no such freeze/);
  });

  it('names the field that is wrong', async () => {
    expect(await messageOf(freeze({ reason: ' ' }))).toMatch(/Give the reason/);
    expect(await messageOf(freeze({ endsAt: fromNow(-1000) }))).toMatch(/The end has passed/);
    expect(await messageOf(freeze({ startsAt: fromNow(DAY_MS), endsAt: fromNow(HOUR_MS) }))).toMatch(
      /later than the start/,
    );
    const hours = { name: 'Nights', days: ['fri'], opens: '22:00', closes: '04:00', timeZone: 'UTC' };
    const add = (more) => addWindow(app.author, app.projectId, { ...hours, ...more });
    expect(await messageOf(add({ days: [] }))).toMatch(/at least one day/);
    expect(await messageOf(add({ closes: '24:00' }))).toMatch(/closing time must be/);
    await add();
    expect(await messageOf(add())).toBe('That window is set already.');
  });
});

describe('an edit', () => {
  const HOURS = { name: 'Nights', days: ['mon', 'tue'], opens: '22:00', closes: '04:00', timeZone: 'UTC' };
  const addHours = (more = {}) => addWindow(app.author, app.projectId, { ...HOURS, ...more });

  it('changes a weekly window in place, at once and on the record', async () => {
    const { id } = await addHours();
    const edit = (given, user = app.author) => editWindow(user, id, given);
    const mondayEvening = new Date('2099-01-05T21:00Z');
    await edit(HOURS);
    expect(await listAudit(app.author, { search: 'window.edit' })).toEqual([]);
    expect(await freezeNow(app.projectId, mondayEvening)).toBeDefined();

    await edit({ opens: '20:00', days: ['wed', 'mon'] });
    expect((await listWindows(app.author)).windows).toMatchObject([
      { ...HOURS, id, opens: '20:00', days: ['mon', 'wed'] },
    ]);
    expect(await freezeNow(app.projectId, mondayEvening)).toBeUndefined();
    expect((await listAudit(app.author, { search: 'window.edit' }))[0].summary).toMatch(
      /“Nights”.*22:00.*It is now “Nights”.*20:00/,
    );

    await addHours();
    const refused = [
      [HOURS, /set already/],
      [{ days: [] }, /at least one day/],
      [{ closes: '24:30' }, /The closing time/],
      [{ timeZone: 'Mars' }, /The time zone/],
    ];
    for (const [given, message] of refused) expect(await messageOf(edit(given))).toMatch(message);
    expect(await messageOf(edit({}, await person({ [app.projectId]: 'editor' })))).toMatch(/administrator/);
    expect(await messageOf(editWindow(app.author, (await freeze()).id, {}))).toMatch(/no such window/);
    expect(await messageOf(editFreeze(app.author, id, {}))).toMatch(/no such freeze/);
  });

  it.each([
    ['freezes', freeze, editFreeze, { endsAt: fromNow(DAY_MS) }, { reason: 'Mine' }],
    ['windows', addHours, editWindow, { closes: '05:00' }, { name: 'Mine' }],
  ])('does not undo a colleague’s: %s', async (list, add, edit, theirs, mine) => {
    const { id } = await add();
    const current = async () => (await listWindows(app.author))[list][0];
    const { version } = await current();
    await edit(app.reviewer, id, { ...theirs, version });
    await edit(app.reviewer, id, { ...theirs, version });
    const afterTheirs = await current();
    expect(await refusalOf(edit(app.author, id, { ...mine, version }))).toMatchObject({
      kind: 'conflict',
      message: expect.stringContaining(`${app.reviewer.name} changed this`),
    });
    expect(await current()).toEqual(afterTheirs);
    await edit(app.author, id, { ...mine, version: afterTheirs.version });
    expect(await current()).toMatchObject({ ...theirs, ...mine });
  });
});

describe('a batch', () => {
  async function approvedBatch() {
    const id = await proposeParts(
      app,
      setting(inSandbox('backendServices', 'shop-web'), 'timeoutSec', ++seconds),
    );
    await approveBatch(app.reviewer, id);
    return id;
  }
  const applied = (id) =>
    vi.waitUntil(() => db().batch.count({ where: { id, status: 'applied' } }), {
      timeout: 60_000,
      interval: 100,
    });

  it('waits in a freeze, says until when, and then carries on', async () => {
    const [id, sale] = [await approvedBatch(), await freeze({ endsAt: fromNow(DAY_MS) })];
    await applyBatch(app.author, id);
    await advanceBatch(id);
    expect(await getBatch(app.author, id)).toMatchObject({
      status: 'applying',
      parts: [
        { status: 'waiting', message: expect.stringMatching(/frozen: Sale\. Applies can start again on/) },
      ],
    });
    await removeWindow(app.author, sale.id);
    await advanceBatch(id);
    await applied(id);
    expect((await getBatch(app.author, id)).parts[0].message).toBeUndefined();
  });

  inFull(it)('starts at a set time, unless a freeze has come', async () => {
    const id = await approvedBatch();
    const set = () => scheduleBatch(app.author, id, { at: fromNow(HOUR_MS) });
    await set();
    expect(await getBatch(app.author, id)).toMatchObject({
      waitsForMe: false,
      schedule: { timeZone: 'UTC' },
    });
    const sale = await freeze();
    expect((await refusalOf(set())).code).toBe('frozen');
    await bringForward(id, 0, 'batch');
    await applyOnTime(id);
    expect(await getBatch(app.author, id)).toMatchObject({
      status: 'approved',
      waitsForMe: true,
      missedBecause: expect.stringContaining('frozen'),
    });
    expect(await toldOf(id)).toHaveLength(1);

    await removeWindow(app.author, sale.id);
    await set();
    // Found by the console's own job.
    await bringForward(id, 0, 'batch');
    await applied(id);
    expect(await messageOf(unscheduleBatch(app.author, id))).toMatch(/too late/);
    expect(await listAudit(app.author, { search: 'batch.unschedule' })).toEqual([]);
  });

  inFull(it)('loses its time with a cancellation, a request for changes or a withdrawal', async () => {
    const id = await approvedBatch();
    for (const end of [
      () => unscheduleBatch(app.reviewer, id),
      () => rejectBatch(app.reviewer, id, 'No.').then(() => approveBatch(app.reviewer, id)),
      () => withdrawBatch(app.author, id),
    ]) {
      await scheduleBatch(app.author, id, { at: fromNow(HOUR_MS) });
      await end();
      expect((await getBatch(app.author, id)).applyAt).toBeUndefined();
    }
  });
});

inFull(it)('a restored backup keeps its freezes, and none of its set times', async () => {
  const id = await approved();
  await setFor(id);
  await freeze({ startsAt: fromNow(DAY_MS) });
  const file = path.join(runtime().settings.dataDir, 'with-a-set-time');
  await backUp(file);
  await app.restart({}, (environment) => restoreBackup(settings(environment), file, { replace: true }));
  expect(await read(id)).toMatchObject({
    applyAt: undefined,
    missedBecause: expect.stringContaining('restored'),
  });
  expect((await listWindows(app.author)).freezes).toHaveLength(1);
});
