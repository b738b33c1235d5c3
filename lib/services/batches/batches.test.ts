import { parse } from 'csv-parse/sync';
import { describe, expect, it, vi } from 'vitest';
import { db } from '@/lib/db/client';
import { batchEnded, proposeParts } from '@/test/batches';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { inFull } from '@/test/depth.js';
import { administrator, person } from '@/test/people';
import { setDisabled } from '../accounts/people';
import { listAudit } from '../audit';
import { exportAuditReport, getAuditReport } from '../audit-report';
import { getChange } from '../changes/queries';
import { withdrawChange } from '../changes/review';
import { applyInEmergency, resumeChange } from '../changes/start';
import { scanNow } from '../drift/scan';
import { checkProject } from '../findings/check-project';
import { proposeFixes } from '../findings/fix';
import { countFindingsFor, exportFindings, listFindings } from '../findings/queries';
import { endWaiver, waiveFindings } from '../findings/waivers';
import { adoptWatched, setMode } from '../load-balancers/custody';
import { reachEditable } from '../load-balancers/editable';
import { advanceBatch } from './advance';
import { applyBatch, approveBatch, rejectBatch, resumeBatch, withdrawBatch } from './decide';
import { proposeWithFollowUps } from './propose';
import { followUpsOf, getBatch } from './queries';

const app = useConsole();

const WEB = inSandbox('backendServices', 'shop-web');
const timeout = (seconds) => setting(WEB, 'timeoutSec', seconds);
const describing = (text) => setting(WEB, 'description', text);
const messageOf = async (call) => (await refusalOf(call)).message;
const live = () => app.emulator.get(WEB);
const shop = async () => reachEditable(app.author, (await app.loadBalancer('shop')).id);

const batchOf = (...edits) => proposeParts(app, ...edits);
const ended = (id) => batchEnded(app, id);

async function run(id, approver = app.reviewer) {
  await approveBatch(approver, id);
  await applyBatch(app.author, id);
  return ended(id);
}

const statusesOf = ({ status, parts }) => [status, ...parts.map((part) => part.status)];

describe('a batch', () => {
  inFull(it)(
    'applies two edits of one resource under one approval, which its author cannot give',
    async () => {
      const id = await batchOf(timeout(41), describing('Tidied'));
      expect(await messageOf(applyBatch(app.author, id))).toBe('It needs 1 more approval.');
      expect(await messageOf(approveBatch(app.author, id))).toMatch(/other than its author/);
      expect(await messageOf(approveBatch(await person({ [app.projectId]: 'editor' }), id))).toMatch(
        /approver role/,
      );
      expect(await messageOf(getBatch(await person(), id))).toBe('There is no such batch.');
      await rejectBatch(app.reviewer, id, 'Why?');
      expect(await messageOf(applyBatch(app.author, id))).toMatch(/requested changes/);

      const batch = await run(id);
      expect(statusesOf(batch)).toEqual(['applied', 'applied', 'applied']);
      expect(await live()).toMatchObject({ timeoutSec: 41, description: 'Tidied' });
      const { history, appliedByName } = await getChange(app.author, batch.parts[1].changeId);
      expect(appliedByName).toBe('Plumbline');
      expect(history.filter(({ kind }) => kind === 'approved')).toMatchObject([
        { userEmail: app.reviewer.email, text: 'Covered by the approval of “Tidy up”.' },
      ]);
    },
  );

  it('stops for a person where it would overwrite a hand edit, and can skip that part', async () => {
    const id = await batchOf(describing('Reviewed'), timeout(42));
    const { timeoutSec } = await app.emulator.patch(WEB, { description: 'By hand' });
    const stopped = await run(id);
    expect(statusesOf(stopped)).toEqual(['failed', 'proposed', 'waiting']);
    expect(stopped.parts[0].message).toMatch(/description .* not reviewed.*needs a separate review/);
    expect(await live()).toMatchObject({ timeoutSec, description: 'By hand' });

    await resumeBatch(app.author, id, { skip: true });
    expect(statusesOf(await ended(id))).toEqual(['applied', 'skipped', 'applied']);
    expect((await getChange(app.author, stopped.parts[0].changeId)).status).toBe('withdrawn');
    await app.emulator.patch(WEB, { description: 'Tidied' });
  });

  inFull(it)('starts no part once its approver has lost the right', async () => {
    const [id, approver] = [await batchOf(timeout(43)), await person({ [app.projectId]: 'approver' })];
    await db().batchPart.updateMany({
      where: { batchId: id },
      data: { dueAt: new Date(Date.now() + 3_600_000) },
    });
    await approveBatch(approver, id);
    await applyBatch(app.author, id);
    await setDisabled(await administrator(), approver.id, true);
    await db().batchPart.updateMany({ where: { batchId: id }, data: { dueAt: new Date() } });
    await advanceBatch(id);
    expect((await ended(id)).parts[0].message).toMatch(/no longer has enough approvals/);
    expect((await live()).timeoutSec).toBe(42);
    await withdrawBatch(app.author, id);
    expect(statusesOf(await ended(id))).toEqual(['withdrawn', 'withdrawn']);
  });
});

describe('a follow-up', () => {
  async function forAWhile(seconds, author = app.author) {
    const { loadBalancer, project, desired } = await shop();
    const intent = { kind: 'edit', project, loadBalancerId: loadBalancer.id, name: 'shop', base: desired };
    const back = { title: 'Put it back', document: desired, dueAt: new Date(Date.now() + 3_600_000) };
    const { id } = await proposeWithFollowUps(
      author,
      { ...intent, document: timeout(seconds)(desired) },
      { title: 'For an hour' },
      [back],
    );
    return { id, pending: () => followUpsOf(app.author, loadBalancer.id) };
  }

  async function lapse({ batchId }) {
    await db().batchPart.updateMany({ where: { batchId }, data: { dueAt: new Date() } });
    // Two consoles may take the job at once.
    await Promise.all([advanceBatch(batchId), advanceBatch(batchId)]);
    return ended(batchId);
  }

  inFull(it)('runs at its time under its change’s approval, after a restart and another edit', async () => {
    const { id, pending } = await forAWhile(50);
    expect(await pending()).toEqual([]);
    await app.land(id);
    await app.land(await app.proposeEdit('shop', describing('Meanwhile')));
    await app.restart();
    const [followUp] = await pending();
    expect(followUp.preview.changes).toEqual([{ resource: WEB, path: 'timeoutSec', before: 50, after: 42 }]);
    expect(await messageOf(approveBatch(app.reviewer, followUp.batchId))).toMatch(
      /the change that it follows/,
    );
    expect((await live()).timeoutSec).toBe(50);

    expect(statusesOf(await lapse(followUp))).toEqual(['applied', 'applied']);
    expect(await live()).toMatchObject({ timeoutSec: 42, description: 'Meanwhile' });
    expect(await db().change.count({ where: { title: 'Put it back' } })).toBe(1);
    expect(await pending()).toEqual([]);
  });

  it('is left out only by somebody who could approve that', async () => {
    const [author, editor] = [
      await person({ [app.projectId]: 'approver' }),
      await person({ [app.projectId]: 'editor' }),
    ];
    const { id } = await forAWhile(49, author);
    const { batchId } = (await getChange(author, id)).followUps;
    await db().batch.updateMany({ where: { id: batchId }, data: { status: 'failed' } });
    for (const user of [author, editor]) {
      expect(await messageOf(withdrawBatch(user, batchId))).toMatch(/not its author/);
      expect(await messageOf(resumeBatch(user, batchId, { skip: true }))).toMatch(/not its author/);
    }
    await withdrawBatch(app.reviewer, batchId);
    expect((await getChange(author, id)).followUps.isWithdrawn).toBe(true);
    await withdrawChange(author, id);
  });

  it('of an emergency is recorded as one', async () => {
    const { id, pending } = await forAWhile(51);
    await applyInEmergency(app.author, id, 'Outage');
    await app.ended(id);
    const { parts } = await lapse((await pending())[0]);
    const { status, history } = await getChange(app.author, parts[0].changeId);
    expect([status, history.at(-1).kind]).toEqual(['applied', 'emergency']);
  });
});

describe('findings', () => {
  const findings = async (filter, user = app.author) => {
    await checkProject(app.projectId);
    return listFindings(user, { projectId: app.projectId, ...filter });
  };
  const counts = () => countFindingsFor(app.author, { projectId: app.projectId });
  const csvOf = async (download) => parse(await (await download).text(), { columns: true, bom: true });
  const inAnHour = () => new Date(Date.now() + 3_600_000).toISOString();

  it('are fixed by one approval, with one new SSL policy for all, and the batch stops at a failure', async () => {
    const blog = await app.loadBalancer('blog');
    await setMode(app.author, blog.id, 'watched');
    const [watched] = await findings({ check: 'old-tls', loadBalancerId: blog.id });
    expect(watched.snippet.text).toContain('modern-tls');
    expect(await messageOf(proposeFixes(app.author, [watched.id]))).toMatch(
      /Adopt its load balancer|fix it there/,
    );
    expect(watched.adoptable).toEqual({ id: blog.id, name: 'blog' });
    const viewer = await person({ [app.projectId]: 'viewer' });
    expect(await messageOf(adoptWatched(viewer, [blog.id]))).toMatch(/editor role/);
    // One that a colleague adopted first is no error.
    await adoptWatched(app.author, [(await app.loadBalancer('shop')).id, blog.id]);
    const [adopted] = await findings({ check: 'old-tls', loadBalancerId: blog.id });
    expect([adopted.id, adopted.adoptable, adopted.may.fix.allowed]).toEqual([watched.id, undefined, true]);

    const chosen = (await findings({ check: 'old-tls' })).filter(({ may }) => may.fix.allowed);
    const ids = chosen.slice(0, 2).map(({ id }) => id);
    const { id } = await proposeFixes(app.author, ids);
    expect(await messageOf(proposeFixes(app.author, ids))).toMatch(/open already/);
    expect(await messageOf(approveBatch(app.author, id))).toMatch(/other than its author/);
    const { parts } = await getBatch(app.author, id);
    expect(parts.map(({ preview }) => preview.calls.map(({ method }) => method))).toEqual([
      ['insert', 'setSslPolicy'],
      ['setSslPolicy'],
    ]);

    await app.emulator.control('faults', { kind: 'failed-operation', path: 'targetHttpsProxies' });
    const stopped = await run(id);
    expect(statusesOf(stopped)).toEqual(['failed', 'failed', 'waiting']);
    expect(await messageOf(resumeBatch(app.author, id))).toMatch(/did not finish/);
    app.emulator.clearFaults();
    await resumeChange(app.author, stopped.parts[0].changeId);
    await resumeBatch(app.author, id);
    expect(statusesOf(await ended(id))).toEqual(['applied', 'applied', 'applied']);
    expect((await findings({ check: 'old-tls' })).filter((one) => ids.includes(one.id))).toEqual([]);
  });

  it('follow a scan, and a certificate near expiry needs only time', async () => {
    await scanNow(app.author, app.projectId);
    expect((await findings({ check: 'no-logging' })).map(({ resource }) => resource)).not.toContain(WEB);
    expect((await counts()).projectsBehind).toBe(0);
    await app.emulator.patch(WEB, { logConfig: { enable: false } });
    await scanNow(app.author, app.projectId);
    await vi.waitUntil(async () => (await counts()).projectsBehind === 0, { timeout: 60_000, interval: 250 });
    const drifted = (await listFindings(app.author, { check: 'no-logging' })).find(
      ({ resource }) => resource === WEB,
    );
    // With another rate than the desired one, a plan would change the rate and leave logging off.
    for (const sampleRate of [0.5, 1])
      expect(await messageOf(proposeFixes(app.author, [drifted.id], { sampleRate }))).toMatch(
        /Revert its drift/,
      );

    const expiring = () => listFindings(app.author, { check: 'certificate-expiring', severity: 'high' });
    expect(await expiring()).toEqual([]);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 200 * 86_400_000 });
    const later = await expiring().finally(() => vi.useRealTimers());
    expect(later[0].message).toMatch(/expired on/);
  });

  it('are waived by an approver, until a time', async () => {
    const [finding] = await findings({ check: 'no-logging' });
    const waive = (user, input) =>
      waiveFindings(user, [finding.id], { reason: '=Cost', expiresAt: inAnHour(), ...input });
    const states = async () => (await counts()).states;
    expect(await messageOf(waive(await person({ [app.projectId]: 'editor' }), {}))).toMatch(/approver role/);
    expect(await messageOf(waive(app.reviewer, { reason: ' ' }))).toMatch(/Give the reason/);
    expect(await messageOf(waive(app.reviewer, { expiresAt: '2020-01-01T00:00:00Z' }))).toMatch(
      /in the future/,
    );
    expect(await findings({}, await person())).toEqual([]);

    const before = await states();
    await waive(app.reviewer, {});
    expect(await states()).toEqual({ ...before, open: before.open - 1, waived: 1 });
    expect(await csvOf(exportFindings(app.author, { state: 'waived' }))).toMatchObject([
      { waiverReason: "'=Cost" },
    ]);
    expect((await countFindingsFor(app.author, { ids: [finding.id] })).states).toEqual({
      open: 0,
      waived: 1,
      unchecked: before.unchecked,
    });
    for (const filter of [{}, { check: 'no-logging' }, { severity: 'high' }, { writer: 'GKE' }]) {
      const counted = await countFindingsFor(app.author, filter);
      for (const [state, count] of Object.entries(counted.states))
        expect(await listFindings(app.author, { ...filter, state })).toHaveLength(count);
      for (const [check, count] of Object.entries(counted.checks))
        expect(await listFindings(app.author, { ...filter, check })).toHaveLength(count);
    }
    await db().finding.deleteMany();
    const [{ waiver }] = await findings({ state: 'waived' });
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 7_200_000 });
    expect((await states().finally(() => vi.useRealTimers())).waived).toBe(0);
    await endWaiver(app.reviewer, waiver.id);
    expect(await states()).toEqual(before);
  });

  it('and all of the above are in the auditor’s report, exceptions first', async () => {
    const day = (shift) => new Date(Date.now() + shift * 86_400_000).toISOString().slice(0, 10);
    const period = { from: day(-1), to: day(1), timeZone: 'Asia/Tokyo' };
    const resumed = await db().change.findFirst({ where: { events: { some: { kind: 'resumed' } } } });
    const live = { risks: [{ resource: WEB, message: 'No backend is healthy.' }], facts: [], unchecked: [] };
    await db().change.updateMany({ where: { id: resumed.id }, data: { live } });
    const { rows } = await getAuditReport(app.author, period);
    expect(rows.find(({ id }) => id === resumed.id)).toMatchObject({
      appliedBy: { name: 'Plumbline' },
      risks: expect.arrayContaining(['No backend is healthy.']),
      notes: [
        `Part of “Fix 2 findings”, which ${app.author.name} (${app.author.email}) started.`,
        `Resumed by ${app.author.name} (${app.author.email}).`,
      ],
    });
    expect([...new Set(rows.map(({ exceptions }) => String(exceptions)))]).toEqual([
      'emergency',
      'hand-edit',
      'waiver',
      '',
    ]);
    const changes = rows.filter(({ url }) => url.includes('/changes/'));
    expect(changes.map(({ id }) => id).sort()).toEqual(
      (await db().change.findMany({ select: { id: true } })).map(({ id }) => id).sort(),
    );
    const csv: Record<string, string>[] = await csvOf(exportAuditReport(app.author, period));
    expect(csv.slice(rows.length)).toMatchObject([
      { title: 'Limit of this report', notes: expect.stringMatching(/has not ended/) },
      { title: 'Limit of this report', notes: expect.stringMatching(/earlier hand edits are not known/) },
    ]);
    expect(csv[rows.length - 1]).toMatchObject({
      effects: expect.stringMatching(/SSL policy modern-tls/),
      title: 'Attach the SSL policy modern-tls (clients then need TLS 1.2)',
      outcome: 'Applied',
      authorEmail: app.author.email,
      approverEmails: app.reviewer.email,
      approvedAt: expect.stringMatching(/\+09:00$/),
      appliedBy: 'Plumbline',
    });
    expect((await getAuditReport(app.author, { from: day(-9), to: day(-8) })).rows).toEqual([]);
    expect((await getAuditReport(await person(), period)).rows).toEqual([]);
    expect(await messageOf(getAuditReport(app.author, { ...period, timeZone: 'Mars' }))).toMatch(
      /Europe\/Paris/,
    );
    const [entry] = await listAudit(app.author, { search: 'batch.applied' });
    expect(entry.page).toBe(`/changes/batches/${entry.subjectId}`);
  });
});
