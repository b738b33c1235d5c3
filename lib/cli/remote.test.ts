import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { addFreeze, addWindow } from '@/lib/services/windows/manage';
import { batchEnded, proposeParts } from '@/test/batches';
import { serve } from '@hono/node-server';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { api } from '@/lib/api/app';
import { db } from '@/lib/db/client';
import { documentToYaml } from '@/lib/formats/document-text';
import { proposeDeletion, proposeDraft } from '@/lib/services/changes/propose';
import { getChange, listChanges } from '@/lib/services/changes/queries';
import { commentOnChange, reopenChange, withdrawChange } from '@/lib/services/changes/review';
import { createShareLink, readSharedChange } from '@/lib/services/changes/share';
import { transition } from '@/lib/services/changes/transition';
import { getDriftDashboard } from '@/lib/services/drift/queries';
import { scanNow } from '@/lib/services/drift/scan';
import { setMode } from '@/lib/services/load-balancers/custody';
import { getTimeline } from '@/lib/services/load-balancers/timeline';
import { createToken } from '@/lib/services/tokens';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { inFull } from '@/test/depth.js';
import { person } from '@/test/people';
import { planOf, withUnknown } from '@/test/terraform-plans';

const app = useConsole();
const blog = inSandbox('backendServices', 'blog');
const tokens = { author: '', reviewer: '', administrator: '', wrong: 'plb_wrong' };
let folder, server;

beforeAll(async () => {
  fs.mkdirSync('node_modules/.cache', { recursive: true });
  folder = fs.mkdtempSync(path.resolve('node_modules/.cache/plumbline-'));
  execFileSync(process.execPath, ['scripts/build-cli.mjs', path.join(folder, 'cli')]);
  fs.writeFileSync(path.join(folder, 'package.json'), '{"type": "module"}');
  await once((server = serve({ fetch: api.fetch, hostname: '127.0.0.1', port: 0 })), 'listening');
  for (const who of ['author', 'reviewer'])
    tokens[who] = (
      await createToken(app[who], { name: 'CI', role: 'approver', projectIds: [app.projectId] })
    ).secret;
});
afterAll(() => {
  server.close();
  fs.rmSync(folder, { recursive: true });
});

const run = (line, { as = 'author', input = '' } = {}) =>
  new Promise((resolve) => {
    const env = { PLUMBLINE_URL: `http://127.0.0.1:${server.address().port}`, PLUMBLINE_TOKEN: tokens[as] };
    execFile(
      process.execPath,
      [path.join(folder, 'cli/plumbline.js'), ...line.split(' ')],
      { env },
      (error, out, err) => resolve({ code: error?.code ?? 0, out, err }),
    ).stdin.end(input);
  });

const blogWith = async (timeoutSec) =>
  documentToYaml(setting(blog, 'timeoutSec', timeoutSec)((await app.loadBalancer('blog')).document));

test('lists, exports and imports', async () => {
  expect((await run('list')).out).toMatch(/^blog +plumbline-sandbox +Classic.*in sync$/m);
  expect((await run('export blog --to terraform')).out).toContain(
    'resource "google_compute_backend_service"',
  );
  const { out } = await run('import - --json', { input: documentToYaml(await app.site('till')) });
  expect(JSON.parse(out).candidates).toMatchObject([
    { name: 'till', draft: { url: expect.stringContaining('/drafts/') } },
  ]);
});

test('proposes, prints the review link, and applies once somebody else has approved', async () => {
  expect(await run('propose -', { input: await blogWith(-1) })).toMatchObject({
    code: 1,
    out: expect.stringContaining('timeoutSec'),
  });
  expect(await run('propose -', { input: await blogWith(30) })).toMatchObject({
    code: 0,
    out: expect.stringContaining('nothing to change'),
  });
  const link = (await run('propose - --title Patience', { input: await blogWith(45) })).out
    .trim()
    .split('\n')
    .at(-1);
  expect(link).toMatch(/^http:.*\/changes\/[\w-]+$/);
  expect((await run('changes')).out).toContain('Patience');
  for (const command of ['apply', 'approve']) expect((await run(`${command} ${link}`)).code).toBe(2);
  expect((await run(`approve ${link}`, { as: 'reviewer' })).code).toBe(0);
  expect(await run(`apply ${link}`)).toMatchObject({ code: 0, out: 'Applied “Patience” in 1 step.\n' });
  expect((await app.emulator.get(blog)).timeoutSec).toBe(45);
});

test('approves and applies a revised change only at the version that is named', async () => {
  const id = await app.proposeEdit('blog', setting(blog, 'description', 'Revised'));
  await proposeDraft(app.author, (await reopenChange(app.author, id)).id);
  for (const named of [id, `http://console/changes/${id}?version=1`])
    expect(await run(`approve ${named}`, { as: 'reviewer' })).toMatchObject({
      code: 2,
      err: expect.stringMatching(/at version 2.*--at-version/),
    });
  expect((await run(`show ${id}`)).out).toMatch(/version 2 of 2[^]*description: .* -> "Revised"/);
  expect((await run(`approve ${id} --at-version 2`, { as: 'reviewer' })).out).toContain(
    `apply ${id} --at-version 2`,
  );
  expect((await run(`apply ${id} --at-version 2`)).code).toBe(0);
});

test('approves a deletion only with the risks that it prints', async () => {
  const { id } = await proposeDeletion(app.author, (await app.loadBalancer('blog')).id);
  const { code, err } = await run(`approve ${id}`, { as: 'reviewer' });
  expect({ code, err }).toMatchObject({ code: 2, err: expect.stringContaining('stops when') });
  const [flag] = err.match(/--acknowledge \S+/);
  expect((await run(`approve ${id} ${flag}`, { as: 'reviewer' })).code).toBe(0);
});

test('exits 0 with no drift, 2 where it cannot tell, and 1 with drift', async () => {
  expect((await run('drift --scan')).code).toBe(0);
  app.emulator.injectFault({ kind: 'api-disabled' });
  expect(await run('drift --scan')).toMatchObject({ code: 2, err: expect.stringContaining('unknown since') });
  app.emulator.clearFaults();
  await app.emulator.patch(blog, { timeoutSec: 5 }, 'eve@example.com');
  expect(await run('drift blog --scan')).toMatchObject({
    code: 1,
    out: expect.stringMatching(/timeoutSec: 45 -> 5[^]*eve@example.com/),
  });
  expect(JSON.parse((await run('revert blog --json')).out).change.plan.changes).toMatchObject([
    { after: 45 },
  ]);
});

test('pushes the desired state of a watched load balancer', async () => {
  await setMode(app.author, (await app.loadBalancer('api')).id, 'watched');
  const code = setting(
    inSandbox('backendServices', 'api'),
    'description',
    'From the code',
  )((await app.loadBalancer('api')).document);
  expect(await run('push-state -', { input: documentToYaml(code) })).toMatchObject({
    code: 0,
    out: expect.stringContaining('1 difference'),
  });
  expect((await run('drift api')).code).toBe(1);
  const plan = planOf({ type: 'compute_global_forwarding_rule', values: { labels: { team: 'web' } } });
  const place = { address: 'google_compute_global_forwarding_rule.this', path: ['labels', 'team'] };
  expect(await run('push-state -', { input: JSON.stringify(withUnknown(plan, [place])) })).toMatchObject({
    code: 2,
    err: expect.stringContaining('Push the state after the apply'),
  });
});

const shop = inSandbox('backendServices', 'shop-web');

/** A plan that sets these values of the sandbox's shop-web, and changes a project that the console lacks. */
const planFor = (values, before = {}) => {
  const head = { project: 'plumbline-sandbox', load_balancing_scheme: 'EXTERNAL_MANAGED' };
  const plan = planOf(
    { type: 'compute_backend_service', name: 'shop-web', values: { ...head, ...values }, before },
    { type: 'compute_backend_service', name: 'elsewhere', values: {} },
  );
  plan.resource_changes[0].change['after_sensitive'] = { description: true };
  return JSON.stringify(plan);
};

async function publish(pullRequest, input) {
  const { code, out } = await run(`review - --publish ${pullRequest} --json`, { input });
  const { links, notes } = JSON.parse(out).published;
  return { code, notes, version: links[0].version, id: links[0].url.split('/').at(-1) };
}

test('publishes a review that has versions, comments and share links, and that nothing applies', async () => {
  const plan = (timeout_sec) =>
    planFor({ timeout_sec, description: 'hunter2' }, { timeout_sec: 30, description: '' });
  const first = await publish('o/r#1', plan(40));
  expect(first).toMatchObject({
    code: 0,
    version: 1,
    notes: [expect.stringContaining('Not published for demo')],
  });
  const { id } = first;
  expect(await publish('o/r#1', plan(40))).toMatchObject({ id, version: 1 });
  expect(await publish('o/r#1', plan(50))).toMatchObject({ id, version: 2 });
  expect(
    JSON.stringify(await db().change.findUnique({ where: { id }, include: { earlierVersions: true } })),
  ).not.toMatch(/hunter2|elsewhere/);

  await commentOnChange(app.reviewer, id, 'Why so long?', { resource: shop, path: 'timeoutSec' });
  const { token } = await createShareLink(app.author, id);
  expect((await readSharedChange(token, 'reader')).plan.summary.join()).toContain('shop-web');
  const change = await getChange(app.reviewer, id);
  expect(change).toMatchObject({
    status: 'published',
    loadBalancerName: 'shop',
    sinceLast: { fields: [{ before: 40, after: 50 }] },
  });
  expect((await listChanges(app.author, { open: true, kind: 'terraform' })).map((one) => one.id)).toEqual([
    id,
  ]);
  expect((await refusalOf(getChange(await person(), id))).kind).toBe('not-found');

  const allowed = async () =>
    Object.entries((await getChange(app.author, id)).may).flatMap(([action, { allowed }]) =>
      allowed ? action : [],
    );
  expect(await allowed()).toEqual(['comment', 'share', 'withdraw']);
  expect(await run(`apply ${id} --at-version 2`)).toMatchObject({
    code: 2,
    err: expect.stringContaining('only Terraform applies it'),
  });
  await withdrawChange(app.author, id);
  expect(await allowed()).toEqual(['comment', 'share']);
  await expect(transition(app.author, { id, projectId: app.projectId }, 'revise')).rejects.toThrow(
    'only Terraform',
  );

  await publish('o/r#1', plan(50));
  await publish('o/r#1', planFor({}));
  expect(await getChange(app.author, id)).toMatchObject({
    version: 4,
    plan: { changes: [], summary: [expect.stringContaining('no longer')] },
  });
  await withdrawChange(app.author, id);
});

test('links what Terraform applies to its review, and says where they differ', async () => {
  const before = { timeout_sec: 30, compression_mode: 'DISABLED' };
  const { id } = await publish('o/r#2', planFor({ timeout_sec: 70, compression_mode: 'AUTOMATIC' }, before));
  const rival = await publish('o/r#3', planFor({ ...before, timeout_sec: 80 }, before));
  const loadBalancerId = (await app.loadBalancer('shop')).id;
  async function after(edit) {
    await app.emulator.patch(shop, edit, 'terraform@example.com');
    await scanNow(app.author, app.projectId);
    const { status, outcome } = await getChange(app.author, id);
    const { entries } = await getTimeline(app.author, loadBalancerId);
    const { open } = await getDriftDashboard(app.author, { loadBalancerId });
    const linked = [...open, entries.find(({ kind }) => kind === 'drift')['event']].map(
      ({ review }) => review,
    );
    expect(linked).toEqual(linked.map(() => expect.objectContaining({ id, match: outcome.seen.match })));
    return { status, ...outcome.seen };
  }

  expect(await after({ timeoutSec: 70 })).toMatchObject({
    status: 'partly-applied',
    missing: [{ path: 'compressionMode' }],
  });
  expect(await getChange(app.author, rival.id)).toMatchObject({
    status: 'published',
    outcome: { seen: { match: 'other-values' } },
  });
  expect(await after({ compressionMode: 'AUTOMATIC' })).toMatchObject({ status: 'matched', differences: [] });
  expect(await after({ sessionAffinity: 'CLIENT_IP' })).toMatchObject({
    status: 'diverged',
    differences: [{ path: 'sessionAffinity', before: 'NONE', after: 'CLIENT_IP' }],
  });
});

test('prints the review where it cannot be published', async () => {
  expect(await run('review - --publish o/r#4 --markdown', { as: 'wrong', input: planFor({}) })).toMatchObject(
    {
      code: 2,
      out: expect.stringMatching(/could not be published[^]*Creates backend service elsewhere/),
      err: expect.stringContaining('unknown, expired or revoked'),
    },
  );
});

test('says what is wrong with a token or a name', async () => {
  expect(await run('list', { as: 'wrong' })).toMatchObject({
    code: 2,
    err: expect.stringContaining('unknown, expired or revoked'),
  });
  expect(await run('export nothing --to kcc')).toMatchObject({
    code: 2,
    err: expect.stringContaining('no load balancer named nothing'),
  });
});

inFull(test)('freezes a project, and sets and cancels a time', async () => {
  tokens.keeper = (await createToken(app.author, { name: 'Keeper', role: 'administrator' })).secret;
  const as = 'keeper';
  const id = await app.proposeNew(await app.site('timed'));
  await app.approve(id);
  const day = new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10);

  expect((await run('freeze Sale')).err).toContain('needs the administrator role');
  const frozen = JSON.parse((await run('freeze Sale --project plumbline-sandbox --json', { as })).out);
  expect(await run('windows')).toMatchObject({
    code: 1,
    out: expect.stringContaining('Changes are frozen: Sale.'),
  });
  expect(await run(`apply ${id}`)).toMatchObject({ code: 2, err: expect.stringContaining('frozen: Sale.') });
  expect((await run(`lift ${frozen.id}`, { as })).code).toBe(0);

  const hours = '--days mon,tue,wed,thu,fri,sat,sun --opens 22:00 --closes 04:00 --time-zone Asia/Tokyo';
  const { out } = await run(`add-window Nights ${hours} --project plumbline-sandbox`, { as });
  expect(out).toContain('every day, 22:00 to 04:00 the next day, Asia/Tokyo');
  expect((await run(`apply ${id} --at ${day}T23:00`)).err).toContain('needs a time zone');
  expect((await run(`apply ${id} --at ${day}T12:00+09:00`)).err).toContain('only in a window');
  expect((await run(`apply ${id} --at ${day}T23:00 --time-zone Asia/Tokyo`)).out).toMatch(
    /^It is scheduled for .*, 23:00 Asia\/Tokyo/,
  );
  expect((await run('changes')).out).toContain(`${day} 14:00:00 UTC`);
  expect((await run(`unschedule ${id}`)).out).toContain('is not scheduled');
  await db().changeWindow.deleteMany();
  await withdrawChange(app.author, id);
});

inFull(test)('schedules a batch, and edits the freeze that would stop it', async () => {
  const id = await proposeParts(app, setting(inSandbox('backendServices', 'shop-web'), 'timeoutSec', 47));
  const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();
  expect((await run(`batch show ${id}`)).out).toMatch(/timeoutSec.*47\nIt needs 1 approval/);
  expect((await run(`batch approve ${id}`, { as: 'reviewer' })).out).toContain('plumbline batch apply');
  expect((await run(`batch apply ${id} --at ${inHours(2)}`)).out).toMatch(/^It is scheduled for /);
  expect((await run('batch list')).out).toMatch(/approved +0\/1 .* UTC .*Tidy up/);

  const freeze = await addFreeze(app.author, app.projectId, { reason: 'Sale', endsAt: inHours(1) });
  tokens.administrator = (await createToken(app.author, { name: 'Freezes', role: 'administrator' })).secret;
  const edited = await run(`edit-freeze ${freeze.id} --until ${inHours(3)}`, { as: 'administrator' });
  expect(edited).toMatchObject({ code: 0, out: expect.stringContaining('Sale') });
  expect((await run(`batch show ${id}`)).out).toMatch(/will not run.*Sale/);
  const hours = { name: 'Nights', days: ['mon'], opens: '22:00', closes: '04:00', timeZone: 'UTC' };
  const nights = await addWindow(app.author, app.projectId, hours);
  const moved = await run(`edit-window ${nights.id} --days Sat --opens 21:00`, { as: 'administrator' });
  expect(moved).toMatchObject({ code: 0, out: expect.stringMatching(/Nights.*Sat.*21:00 to 04:00/) });
  await db().changeWindow.deleteMany();

  expect((await run(`batch unschedule ${id}`)).out).toContain('plumbline batch apply');
  await run(`batch apply ${id}`);
  expect((await batchEnded(app, id)).status).toBe('applied');
});

inFull(test)('takes a rollout from its proposal to an abort', async () => {
  expect((await run('rollout routes shop')).out).toMatch(
    /^default +shop +the default route for other hosts +shop-web +api, shop-checkout$/m,
  );
  expect((await run('rollout propose shop --to api')).err).toContain('Choose with --route');
  expect((await run('rollout propose shop --to api --stages 5')).err).toContain('PERCENT:MINUTES');
  const proposed = await run(
    'rollout propose shop --route default --to shop-checkout --stages 5:manual,100:10',
  );
  expect(proposed.out).toContain('Send the default route for other hosts back to shop-web');
  const link = proposed.out.trim().split('\n').at(-1);
  expect((await run(`rollout approve ${link}`, { as: 'reviewer' })).out).toContain('plumbline rollout start');
  const soon = new Date(Date.now() + 3_600_000).toISOString();
  expect((await run(`rollout start ${link} --at ${soon}`)).out).toContain('plumbline rollout unschedule');
  expect((await run(`rollout unschedule ${link}`)).out).toContain('plumbline rollout start');
  await run(`rollout start ${link}`);
  await expect
    .poll(async () => (await run('rollout list')).out, { timeout: 30_000, interval: 500 })
    .toMatch(/running +1\/2 +shop/);
  expect((await run(`rollout next ${link}`)).err).toContain('give a reason');
  expect((await run(`rollout pause ${link} --reason Lunch`)).out).toContain('It is paused. Lunch');
  expect((await run(`rollout show ${link} --wait`)).code).toBe(1);
  expect((await run(`rollout resume ${link}`)).out).toContain('It is at stage 1 of 2.');
  expect(await run(`rollout abort ${link} --wait`)).toMatchObject({
    code: 0,
    out: expect.stringContaining('aborted and rolled back'),
  });
});

inFull(test)('asks for an automatic undo, and shows the watch', async () => {
  const input = documentToYaml(
    setting(blog, 'description', 'Watched')((await app.loadBalancer('blog')).document),
  );
  expect((await run('propose - --auto-undo', { input })).err).toContain('PLUMBLINE_WATCH_MINUTES');
  await app.restart({ PLUMBLINE_WATCH_MINUTES: '15' });
  const { id } = JSON.parse((await run('propose - --auto-undo --json', { input })).out).change;
  expect((await run(`show ${id}`, { as: 'reviewer' })).out).toContain('asks for an automatic undo');
  await app.approve(id);
  expect((await run(`apply ${id}`)).out).toContain('watched for 15 minutes');
  expect((await run(`show ${id}`)).out).toMatch(/^Watching health and errors until /m);
  await app.restart();
});
