import { describe, expect, it } from 'vitest';
import { findShareLinks } from '@/lib/db/share-links';
import { db } from '@/lib/db/client';
import { withResource } from '@/lib/model/document';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { person } from '@/test/people';
import { getDraft, saveDraft } from '../drafts';
import { setApprovalsNeeded } from '../projects/projects';
import { runningSandbox } from '../sandbox/emulator';
import { at, PARTNER_PROJECT, SANDBOX_PROJECT } from '../sandbox/estate';
import { changeAsMarkdown } from './markdown';
import { proposeDeletion, proposeDocument, proposeDraft } from './propose';
import { countChangesFor, getChange, listChanges } from './queries';
import { replanChange, reserveAddress } from './replan';
import { previewRollback, proposeUndo, rollBackChange } from './reverse';
import { approveChange, commentOnChange, rejectChange, reopenChange, withdrawChange } from './review';
import { createShareLink, listShareLinks, readSharedChange, revokeShareLink } from './share';
import { applyChange, applyInEmergency } from './start';

const app = useConsole();

const WEB = inSandbox('backendServices', 'shop-web');
const timeout = (seconds) => setting(WEB, 'timeoutSec', seconds);
const messageOf = async (call) => (await refusalOf(call)).message;
const member = (role) => person({ [app.projectId]: role });
const find = (document, collection) =>
  document.resources.find(({ selfLink }) => selfLink.includes(`/${collection}/`));

async function revise(user, id, edit) {
  const draft = await getDraft(user, (await reopenChange(user, id)).id);
  await saveDraft(user, draft.id, { document: edit(draft.document), version: draft.version });
  return (await proposeDraft(user, draft.id)).id;
}

/** Also holds the list, its count and each change's own flag to one answer. */
async function waitingFor(user) {
  const waiting = await listChanges(user, { waiting: true });
  expect(waiting).toEqual((await listChanges(user, { open: true })).filter((one) => one.waitsForMe));
  expect(await countChangesFor(user, { waiting: true })).toBe(waiting.length);
  return waiting.map(({ id }) => id);
}

describe('a review', () => {
  it('needs as many people as the project asks for, and starts again with each revision', async () => {
    const [approver, editor] = [await member('approver'), await member('editor')];
    await setApprovalsNeeded(app.author, app.projectId, 2);
    const id = await app.proposeEdit('shop', timeout(41));
    const turns = async () => {
      const people = { author: app.author, reviewer: app.reviewer, approver, editor };
      const names = [];
      for (const [name, user] of Object.entries(people))
        if ((await waitingFor(user)).includes(id)) names.push(name);
      return names;
    };
    expect(await turns()).toEqual(['reviewer', 'approver']);
    expect(await messageOf(approveChange(app.author, id))).toMatch(/other than its author/);
    expect(await messageOf(approveChange(editor, id))).toMatch(/approver role/);

    await approveChange(app.reviewer, id);
    expect(await messageOf(approveChange(app.reviewer, id))).toMatch(/already/);
    expect(await messageOf(applyChange(app.author, id))).toBe('It needs 1 more approval.');
    expect(await turns()).toEqual(['approver']);
    expect(await messageOf(rejectChange(approver, id, ' '))).toMatch(/what should change/);
    await rejectChange(approver, id, 'Make it 42.');
    expect(await turns()).toEqual(['author']);

    expect(await revise(app.author, id, timeout(42))).toBe(id);
    const second = await getChange(approver, id);
    expect(second).toMatchObject({ version: 2, status: 'proposed', approvals: 0 });
    expect(second.sinceLast.fields).toEqual([{ resource: WEB, path: 'timeoutSec', before: 41, after: 42 }]);
    expect((await getChange(approver, id, 1)).plan.changes).toMatchObject([{ after: 41 }]);
    expect((await refusalOf(getChange(approver, id, 3))).kind).toBe('not-found');
    expect(await turns()).toEqual(['reviewer', 'approver']);
    expect(await messageOf(approveChange(approver, id, '', 1))).toMatch(/you read version 1/);

    await rejectChange(app.reviewer, id, 'Wait.', 2);
    await approveChange(approver, id, '', 2);
    expect(await messageOf(applyChange(app.author, id))).toMatch(/requested changes/);
    await approveChange(app.reviewer, id, '', 2);
    expect(await turns()).toEqual(['author']);
    await Promise.all([app.author, editor].map((user) => applyChange(user, id, { version: 2 })));
    const { status, history } = await app.ended(id);
    expect([status, history.filter(({ kind }) => kind === 'applied').length]).toEqual(['applied', 1]);
    await setApprovalsNeeded(app.author, app.projectId, 1);
  });

  it('gives someone else’s revision a link of its own, so that they cannot approve it', async () => {
    const id = await app.proposeEdit('shop', timeout(43));
    const theirs = await revise(app.reviewer, id, timeout(44));
    expect(await getChange(app.author, id)).toMatchObject({
      status: 'superseded',
      followedBy: [{ id: theirs }],
    });
    expect(await messageOf(approveChange(app.reviewer, theirs))).toMatch(/other than its author/);
    await withdrawChange(app.reviewer, theirs);
  });

  it('takes comments from editors, and an emergency apply from administrators with a reason', async () => {
    const id = await app.proposeEdit('shop', timeout(45));
    const field = { resource: WEB, path: 'timeoutSec' };
    await commentOnChange(app.reviewer, id, 'Why?', field);
    expect(await messageOf(commentOnChange(await member('viewer'), id, 'Hm'))).toMatch(/editor role/);
    expect(await messageOf(commentOnChange(app.author, id, 'Hm', { resource: 'x', path: '' }))).toMatch(
      /not touch/,
    );
    expect(await messageOf(applyInEmergency(await member('approver'), id, 'Outage'))).toMatch(
      /administrator/,
    );
    expect(await messageOf(applyInEmergency(app.author, id, ''))).toMatch(/reason/);
    await applyInEmergency(app.author, id, 'Outage');
    expect(await app.ended(id)).toMatchObject({
      status: 'applied',
      history: [{ kind: 'proposed' }, { text: 'Why?', field }, { kind: 'emergency', text: 'Outage' }],
    });
  });

  it('is listed a page at a time', async () => {
    const all = await listChanges(app.author);
    const first = await listChanges(app.author, { limit: 3 });
    expect(all.length).toBeGreaterThan(3);
    expect([...first, ...(await listChanges(app.author, { before: first[2].id }))]).toEqual(all);
  });
});

describe('two teams on one URL map', () => {
  it('both land, the second after one new plan, and the first can be undone alone', async () => {
    const map = inSandbox('urlMaps', 'api');
    const route = (name) => (document) => {
      const old = document.resources.find(({ selfLink }) => selfLink.endsWith(map));
      return withResource(document, {
        ...old,
        hostRules: [...(old.hostRules ?? []), { hosts: [`${name}.example.com`], pathMatcher: name }],
        pathMatchers: [
          ...(old.pathMatchers ?? []),
          { name, defaultUrlRedirect: { hostRedirect: 'example.com' } },
        ],
      });
    };
    const matchers = async () => (await app.emulator.get(map)).pathMatchers.map(({ name }) => name);
    const [red, blue] = [
      await app.proposeEdit('api', route('red')),
      await app.proposeEdit('api', route('blue')),
    ];
    expect(await messageOf(replanChange(app.author, blue))).toMatch(/needs no new plan/);
    const landed = await app.land(red);
    expect(landed.impact[0].reroutings).toMatchObject([
      { hosts: ['red.example.com'], after: { redirect: { status: 301 } } },
    ]);
    expect(landed.checks.map(({ result }) => result)).toEqual(['passed', 'passed']);

    expect((await getChange(app.author, blue)).movedSince).not.toEqual([]);
    expect((await app.run(blue)).status).toBe('stale');
    await replanChange(app.author, blue);
    const again = await getChange(app.author, blue);
    expect(again).toMatchObject({
      status: 'proposed',
      version: 2,
      movedSince: [],
      sinceLast: { fields: [], calls: [] },
    });
    expect(JSON.stringify(again.sinceLast.moved)).toMatch(/red\.example/);
    await app.land(blue);
    expect(await matchers()).toEqual(expect.arrayContaining(['red', 'blue']));

    const undo = await proposeUndo(app.author, red);
    expect(await proposeUndo(app.author, red)).toEqual(undo);
    await app.land(undo.id);
    expect((await matchers()).filter((name) => /red|blue/.test(name))).toEqual(['blue']);
    expect(await messageOf(proposeUndo(app.author, red))).toBe('It has been undone.');
  });
});

describe('a proposal', () => {
  it('is refused where the account may not make a call, or use another project’s service', async () => {
    const permission = 'compute.backendServices.update';
    app.emulator.injectFault({ kind: 'missing-permission', permission });
    const draft = await app.draftEdit('shop', timeout(46));
    expect((await refusalOf(proposeDraft(app.author, draft))).problems[0].message).toContain(permission);
    const overrides = [{ rule: 'permission-missing', reason: 'Granted on the service itself.' }];
    const { id } = await proposeDraft(app.author, draft, { overrides });
    expect((await getChange(app.author, id)).checks).toMatchObject([{ result: 'failed' }]);

    app.emulator.injectFault({ kind: 'missing-permission', permission: 'compute.backendServices.use' });
    const partner = at('global', 'backendServices', 'payments', PARTNER_PROJECT);
    const { problems } = await refusalOf(
      app.proposeEdit('api', setting(inSandbox('urlMaps', 'api'), 'defaultService', partner)),
    );
    expect(problems).toMatchObject([{ fix: expect.stringContaining('loadBalancerServiceUser') }]);
  });

  it('is refused for a certificate map that is not there, and says so where it could not look', async () => {
    const map = (name) => `projects/${SANDBOX_PROJECT}/locations/global/certificateMaps/${name}`;
    const using = (name) => (document) =>
      withResource(document, {
        ...find(document, 'targetHttpsProxies'),
        certificateMap: `//certificatemanager.googleapis.com/${map(name)}`,
      });
    const checkOf = async (name) =>
      (await getChange(app.author, await app.proposeEdit('shop', using(name)))).checks.find(({ subject }) =>
        subject.includes('certificate map'),
      );
    app.emulator.injectFault({ kind: 'api-disabled', path: '/locations/' });
    expect(await checkOf('shop')).toMatchObject({
      result: 'unknown',
      detail: expect.stringContaining('enable certificatemanager.googleapis.com'),
    });
    app.emulator.clearFaults();
    await runningSandbox.get().gateway.start({ method: 'insert', link: map('shop'), body: {} }, '');
    expect(await checkOf('shop')).toMatchObject({ result: 'passed' });
    expect((await refusalOf(app.proposeEdit('shop', using('shpo')))).problems).toMatchObject([
      { message: `There is no certificate map shpo in ${SANDBOX_PROJECT}.` },
    ]);
  });

  it('is refused where Google would refuse its URL map, and says so where Google gave no answer', async () => {
    const edit = setting(inSandbox('urlMaps', 'api'), 'tests', [
      { host: 'blue.example.com', path: '/', service: WEB },
    ]);
    const overrides = [{ rule: 'url-map-test', reason: 'Let Google judge.' }];
    const draft = await app.draftEdit('api', edit);
    const { problems } = await refusalOf(proposeDraft(app.author, draft, { overrides }));
    expect(problems).toMatchObject([{ rule: 'google-refuses-url-map' }]);
    app.emulator.injectFault({ kind: 'error', status: 403, method: 'validate' });
    const { id } = await proposeDraft(app.author, draft, { overrides });
    expect((await getChange(app.author, id)).checks[0]).toMatchObject({
      subject: 'URL map api',
      result: 'unknown',
    });
  });

  it('names the other load balancers that a changed resource serves', async () => {
    const site = await app.site('borrower');
    const document = setting(find(site, 'urlMaps').selfLink, 'defaultService', WEB)(site);
    await app.land((await proposeDocument(app.author, { projectId: app.projectId }, document)).id);
    const { shared } = await getChange(app.author, await app.proposeEdit('shop', timeout(47)));
    expect(shared).toMatchObject([{ resource: WEB, users: [{ name: 'borrower' }] }]);
  });

  it('offers to keep an ephemeral address, and stops traffic only once its name is typed', async () => {
    const site = await app.site('plain');
    const kept = site.resources.filter(({ selfLink }) => !/addresses|forwardingRules/.test(selfLink));
    const rule = { ...find(site, 'forwardingRules'), IPAddress: undefined };
    await app.land(await app.proposeNew({ ...site, resources: [...kept, rule] }));
    const { IPAddress } = await app.emulator.get(rule.selfLink);

    const id = await app.proposeEdit('plain', setting(rule.selfLink, 'portRange', '8443'));
    const risk = (await getChange(app.author, id)).plan.risks.find(({ reservable }) => reservable);
    expect(await messageOf(reserveAddress(app.reviewer, id, risk.resource))).toMatch(/can revise/);
    await reserveAddress(app.author, id, risk.resource);
    await app.approve(id);
    for (const confirmation of [undefined, 'yes'])
      expect(await messageOf(applyChange(app.author, id, { confirmation, version: 2 }))).toMatch(
        /type .* plain/,
      );
    await applyChange(app.author, id, { confirmation: ' plain ', version: 2 });
    const { status, plan } = await app.ended(id);
    expect(status).toBe('applied');
    const successor = await app.emulator.get(find(plan.revision, 'forwardingRules').selfLink);
    expect(successor).toMatchObject({ IPAddress, portRange: '8443-8443' });
  });
});

describe('a rollback', () => {
  it('says first what it cannot restore, and runs once', async () => {
    const { id } = await proposeDeletion(app.author, (await app.loadBalancer('borrower')).id);
    app.emulator.injectFault({
      kind: 'error',
      status: 400,
      method: 'delete',
      path: 'healthChecks',
      count: 1,
    });
    expect((await app.run(id)).status).toBe('failed');
    const { writes } = app.emulator.stats();
    const { risks, checksum } = await previewRollback(app.author, id);
    expect(risks.map(({ kind }) => kind)).toContain('cannot-restore');
    expect(app.emulator.stats().writes).toBe(writes);

    const clicks = await Promise.allSettled([1, 2].map(() => rollBackChange(app.author, id, { checksum })));
    expect(clicks.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    const [rollback] = (await getChange(app.author, id)).followedBy;
    expect((await app.ended(rollback.id)).status).toBe('applied');
    expect((await getChange(app.author, id)).status).toBe('rolled-back');
  });
});

describe('a share link', () => {
  it('is stored as a hash, shows no comment, and ends when it is revoked or expires', async () => {
    const id = await app.proposeEdit('shop', timeout(48));
    await commentOnChange(app.reviewer, id, 'Between us');
    await approveChange(app.reviewer, id, 'Between us');
    expect(await messageOf(createShareLink(await member('viewer'), id))).toMatch(/editor role/);
    expect(await messageOf(createShareLink(app.author, id, { days: 91 }))).toMatch(/1 to 90/);
    const [first, second] = [await createShareLink(app.author, id), await createShareLink(app.author, id)];
    expect(JSON.stringify(await findShareLinks(id))).not.toContain(first.token);
    const read = await readSharedChange(first.token, 'reader');
    expect(read.plan.changes).toMatchObject([{ after: 48 }]);
    expect(JSON.stringify(read)).not.toMatch(/Between us|loadBalancerId/);

    await revokeShareLink(app.author, id, first.id);
    await db().shareLink.update({ where: { id: second.id }, data: { expiresAt: new Date(0) } });
    for (const token of [first.token, second.token, 'guess\0'])
      expect((await refusalOf(readSharedChange(token, 'reader'))).kind).toBe('not-found');
    expect((await listShareLinks(app.author, id)).map(({ state }) => state)).toEqual(['expired', 'revoked']);
  });

  it('stops answering someone who keeps guessing', async () => {
    const kinds = [];
    while (kinds.length <= 120) kinds.push((await refusalOf(readSharedChange('guess', 'guesser'))).kind);
    expect(kinds.slice(-2)).toEqual(['not-found', 'unavailable']);
  });
});

describe('a change as Markdown', () => {
  it('keeps what people typed as text', async () => {
    const draft = await app.draftEdit('shop', setting(WEB, 'description', 'a `b`\n# c'));
    const notes = { title: '*Ask* @all <img> [x](https://evil.example) #1', description: '```\n![x](y)' };
    const markdown = changeAsMarkdown(
      await getChange(app.author, (await proposeDraft(app.author, draft, notes)).id),
    );
    expect(markdown).toContain('## \\*Ask\\* `@all` \\<img\\> `[x](https://evil.example)` `#1`\n');
    expect(markdown).toContain('\n````text\n```\n![x](y)\n````\n');
    expect(markdown).toContain('→ `` a `b` # c ``\n');
    expect(markdown).toContain('1. `update` backend service shop-web');
  });
});
