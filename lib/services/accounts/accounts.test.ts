import { parse } from 'csv-parse/sync';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { db, transaction } from '@/lib/db/client';
import { findProjects } from '@/lib/db/projects';
import { findEnabledUser } from '@/lib/db/users';
import { DAY_MS } from '@/lib/model/time';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { person } from '@/test/people';
import { roleIn } from '../access';
import { audit, exportAudit, listAudit } from '../audit';
import { proposeDocument } from '../changes/propose';
import { getChange } from '../changes/queries';
import { approveChange } from '../changes/review';
import { createConsoleToken, createToken, listTokens, revokeToken, userForToken } from '../tokens';
import { admit } from './admission';
import { createFirstAdministrator, setupToken } from './first-administrator';
import { acceptInvitation, invite, inviteAgain } from './invitations';
import { createConsoleTokenFor, createTokenFor, ensureAdministrator } from './operator';
import { changePassword } from './own-account';
import { listPeople, setDisabled, setProjectRole, setStanding } from './people';
import { checkPassword, recordSignIn } from './sign-in';

const app = useConsole();

const password = 'a long enough password';
const secretOf = ({ url }) => url.split('/').at(-1);
const messageOf = async (call) => (await refusalOf(call)).message;
const later = (ms) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms });
afterEach(() => vi.useRealTimers());

let ana, ben;

describe('accounts', () => {
  it('start with one administrator, made with the token from the terminal', async () => {
    const first = (token, email = 'Ana@example.com') =>
      createFirstAdministrator({ token, name: 'Ana', email, password });
    expect(await messageOf(first('a guess'))).toMatch(/not the set-up token/);
    ana = await first(setupToken());
    expect(ana).toMatchObject({ email: 'ana@example.com', role: 'administrator' });
    expect(await messageOf(first(setupToken(), 'second@example.com'))).toMatch(/an administrator already/);
  });

  it('come by a link that works once, for a week, until another is made', async () => {
    const invited = { name: 'B', email: ' Ben@example.com', role: 'member' };
    const first = await invite(ana, invited);
    expect(await messageOf(invite(ana, invited))).toMatch(/an account for ben@example.com already/);
    const second = await inviteAgain(ana, first.userId);
    const accept = (link, more) => acceptInvitation(secretOf(link), { name: 'Ben', password, ...more });
    expect(await messageOf(accept(first))).toMatch(/used or has expired/);
    later(8 * DAY_MS);
    expect(await messageOf(accept(second))).toMatch(/used or has expired/);
    vi.useRealTimers();
    expect(await messageOf(accept(second, { password: 'short' }))).toMatch(/12 characters/);
    const both = await Promise.allSettled([accept(second), accept(second)]);
    expect(both.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    ben = await checkPassword({ email: 'BEN@example.com ', password }, 'home');
    expect(ben).toMatchObject({ name: 'Ben', everyProject: null, projectRoles: {} });
  });

  it('take ten wrong passwords from one address, which does not lock out another', async () => {
    const tryFrom = (address, guess) => checkPassword({ email: ben.email, password: guess }, address);
    const tries = await Promise.all(
      Array.from({ length: 12 }, () => messageOf(tryFrom('elsewhere', 'a wrong guess'))),
    );
    expect(tries.filter((message) => /too many attempts/.test(message))).toHaveLength(2);
    expect(await messageOf(tryFrom('elsewhere', password))).toMatch(/Try again in 15 minutes/);
    expect(await tryFrom('home', password)).toEqual(ben);
    expect(await listAudit(ana, { search: 'refused ben@ elsewhere' })).toHaveLength(10);
  });

  it('change their password only with the current one', async () => {
    const change = (current) => changePassword(ben, { current, password: `new ${password}` }, 'home');
    expect(await messageOf(change('a wrong guess'))).toMatch(/not your current password/);
    await change(password);
    expect(await messageOf(checkPassword({ email: ben.email, password }, 'home'))).toMatch(/do not match/);
  });

  it('can be invited to one project, and lose every way in when their sign-in is reset', async () => {
    const [one, other] = await findProjects();
    const invited = { name: 'Cy', email: 'cy@example.com', role: 'member' };
    expect(await messageOf(invite(ana, { ...invited, projectRoles: { gone: 'viewer' } }))).toMatch(
      /no such project/,
    );
    const link = await invite(ana, { ...invited, projectRoles: { [one.id]: 'editor' } });
    const cy = await acceptInvitation(secretOf(link), { name: 'Cy', password });
    expect([roleIn(cy, one), roleIn(cy, other)]).toEqual(['editor', undefined]);

    const { secret } = await createToken(cy, { name: 'Laptop', role: 'viewer' });
    await db().session.create({
      data: { id: 'cy', token: 'cy', userId: cy.id, expiresAt: new Date(Date.now() + DAY_MS) },
    });
    await inviteAgain(ana, cy.id);
    expect(await messageOf(checkPassword({ email: cy.email, password }, 'home'))).toMatch(/do not match/);
    expect(await db().session.count({ where: { userId: cy.id } })).toBe(0);
    expect(await userForToken(secret)).toBeUndefined();
    expect(await messageOf(inviteAgain(ana, ana.id))).toMatch(/your own account/);
  });

  it('always include an administrator, who can be let back in from the command line', async () => {
    expect(await messageOf(setStanding(ana, ana.id, { role: 'member' }))).toMatch(/only administrator/);
    expect(await messageOf(setDisabled(ana, ana.id, true))).toMatch(/only administrator/);
    const recovered = await ensureAdministrator({ email: ana.email });
    expect(await checkPassword(recovered, 'home')).toEqual(ana);
    expect(await messageOf(ensureAdministrator({ email: app.author.email }))).toMatch(
      /belongs to the sandbox/,
    );
    expect((await createTokenFor(undefined, { name: 'CI', role: 'viewer', projects: [] })).owner.id).toBe(
      ana.id,
    );
  });
});

describe('roles', () => {
  it('are the higher of a project’s own and the one for every project', async () => {
    const [one, other] = await findProjects();
    const roles = async () => {
      const now = await findEnabledUser(ben.id);
      return [roleIn(now, one), roleIn(now, other)];
    };
    expect(await roles()).toEqual([undefined, undefined]);
    await setProjectRole(ana, one.id, ben.id, 'approver');
    await setStanding(ana, ben.id, { role: 'member', everyProject: 'editor' });
    expect(await roles()).toEqual(['approver', 'editor']);
    await setProjectRole(ana, one.id, ben.id, null);
    expect(await roles()).toEqual(['editor', 'editor']);
  });

  it('are given by a project’s administrator in that project only, and never by the sandbox', async () => {
    const [one, other] = await findProjects();
    const owner = await person({ [one.id]: 'administrator', [other.id]: 'approver' });
    await setProjectRole(owner, one.id, ben.id, 'viewer');
    expect(await messageOf(setProjectRole(owner, other.id, ben.id, 'viewer'))).toMatch(/administrator role/);
    expect(JSON.stringify(await listPeople(owner))).not.toContain(other.id);
    expect(await messageOf(setProjectRole(app.author, one.id, ben.id, 'viewer'))).toMatch(/sandbox account/);
    expect(await messageOf(setStanding(ana, app.author.id, { role: 'administrator' }))).toMatch(
      /no such person/,
    );
  });
});

describe('a token', () => {
  const holder = async (owner, scope) =>
    userForToken((await createToken(owner, { name: 'CI', ...scope })).secret);

  it('does no more than its scope or its owner', async () => {
    const [one, other] = await findProjects();
    const limited = await holder(ana, { role: 'administrator', projectIds: [one.id] });
    expect([roleIn(limited, one), roleIn(limited, other)]).toEqual(['administrator', undefined]);
    expect(roleIn(await holder(ana, { role: 'editor' }), other)).toBe('editor');
    expect(roleIn(await holder(await person({ [one.id]: 'viewer' }), { role: 'administrator' }), one)).toBe(
      'viewer',
    );
    expect(await messageOf(setDisabled(limited, ben.id, true))).toMatch(/administrator of the console/);
    expect(await messageOf(createToken(limited, { name: 'More', role: 'viewer' }))).toMatch(
      /cannot make another/,
    );
  });

  it('cannot approve its owner’s change', async () => {
    const id = await app.proposeEdit(
      'blog',
      setting(inSandbox('backendServices', 'blog'), 'description', 'New'),
    );
    expect(await messageOf(approveChange(await holder(app.author, { role: 'administrator' }), id))).toMatch(
      /other than its author/,
    );
    await approveChange(await holder(ana, { role: 'approver' }), id);
    expect(await listAudit(ana, { search: 'change.approve', project: app.projectId })).toMatchObject([
      { userName: 'Ana', tokenName: 'CI' },
    ]);
  });

  it('is listed with the role that it has, and not the one that it asked for', async () => {
    const [one, other] = await findProjects();
    const owner = await person({ [one.id]: 'viewer', [other.id]: 'approver' });
    for (const projectIds of [[], [one.id]])
      await createToken(owner, { name: 'CI', role: 'administrator', projectIds });
    expect((await listTokens(owner)).map(({ role }) => role).sort()).toEqual(['approver', 'viewer']);
  });

  it('lapses 30 days after its owner’s last single sign-on, until the next', async () => {
    const owner = await admit(
      { provider: 'oidc', subject: 'di', email: 'di@example.com' },
      { mayJoin: true },
    );
    await recordSignIn(owner, 'with single sign-on', 'home');
    const [theirs, withPassword] = await Promise.all(
      [owner, ana].map((user) => createToken(user, { name: 'Old', role: 'viewer' })),
    );
    later(29 * DAY_MS);
    expect(await userForToken(theirs.secret)).toBeDefined();
    later(2 * DAY_MS);
    expect([await userForToken(theirs.secret), (await userForToken(withPassword.secret)).id]).toEqual([
      undefined,
      ana.id,
    ]);
    expect(await listTokens(owner)).toMatchObject([{ status: 'lapsed' }]);
    await recordSignIn(owner, 'with single sign-on', 'home');
    expect(await userForToken(theirs.secret)).toBeDefined();
  });

  it('of the console has roles by project, outlasts its maker, proposes, and cannot approve', async () => {
    const maker = await person({}, 'administrator');
    const other = (await findProjects()).find(({ id }) => id !== app.projectId);
    const wanted = { name: 'Deploy', days: 7, projectRoles: { [app.projectId]: 'editor' } };
    expect(await messageOf(createConsoleToken(await person(), wanted))).toMatch(
      /administrator of the console/,
    );
    expect(await messageOf(createConsoleToken(maker, { name: 'Idle' }))).toMatch(/at least one project/);
    for (const everyProject of ['approver', 'administrator'])
      expect(await messageOf(createConsoleToken(maker, { ...wanted, everyProject }))).toMatch(
        /cannot approve/,
      );
    const { id, secret } = await createConsoleToken(maker, wanted);
    await setDisabled(ana, maker.id, true);

    const ci = await userForToken(secret);
    expect(roleIn(ci, other)).toBeUndefined();
    const { id: loadBalancerId, document } = await app.loadBalancer('blog');
    const edit = setting(inSandbox('backendServices', 'blog'), 'description', 'From CI');
    const change = await getChange(ci, (await proposeDocument(ci, { loadBalancerId }, edit(document))).id);
    expect(change.authorName).toBe('Deploy (console token)');
    expect(await messageOf(approveChange(ci, await app.proposeEdit('blog', edit)))).toMatch(
      /console token cannot/,
    );
    const auditor = await person({ [app.projectId]: 'viewer' }, 'administrator');
    expect((await listAudit(auditor, { search: 'Deploy' })).map(({ action }) => action).sort()).toEqual([
      'account.role',
      'change.propose',
      'token.create',
    ]);
    expect(JSON.stringify(await listPeople(ana))).not.toContain('Deploy');
    expect(await messageOf(inviteAgain(ana, ci.id))).toMatch(/no such person/);

    later(8 * DAY_MS);
    expect(await userForToken(secret)).toBeUndefined();
    vi.useRealTimers();
    await revokeToken(ana, id);
    expect(await userForToken(secret)).toBeUndefined();
    const made = await createConsoleTokenFor({
      name: 'Drift',
      role: 'viewer',
      projects: [`${other.name}=editor`],
    });
    expect(made.grants).toEqual({ everyProject: null, projectRoles: { [other.id]: 'editor' } });
  });

  it('ends when it expires, is revoked, or its owner is disabled', async () => {
    const [expiring, revoked, orphaned] = await Promise.all(
      [1, 90, 90].map((days) => createToken(ben, { name: 'CI', role: 'viewer', days })),
    );
    expect(await messageOf(revokeToken(await person(), revoked.id))).toMatch(/no such token/);
    await revokeToken(ben, revoked.id);
    later(2 * DAY_MS);
    const holders = await Promise.all(
      [expiring, revoked, orphaned].map(({ secret }) => userForToken(secret)),
    );
    expect(holders.map((user) => user?.id)).toEqual([undefined, undefined, ben.id]);
    expect((await listTokens(ben)).map(({ status }) => status).sort()).toEqual([
      'active',
      'expired',
      'revoked',
    ]);
    await setDisabled(ana, ben.id, true);
    await setDisabled(ana, ben.id, false);
    expect(await userForToken(orphaned.secret)).toBeUndefined();
  });
});

describe('the audit log', () => {
  it('is searched as plain text, by day and by project', async () => {
    await audit(ana, 'test.note', 'Sent 100% to Canary_1.', { id: 'x', projectId: app.projectId });
    const auditor = await person({ [app.projectId]: 'viewer' });
    const count = async (filter) => (await listAudit(auditor, { search: 'test.note', ...filter })).length;
    const day = (days) => new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10);
    for (const filter of [
      { search: 'canary_1 100%' },
      { from: day(-1), to: day(0) },
      { project: app.projectId },
    ])
      expect(await count(filter)).toBe(1);
    for (const filter of [
      { search: 'S_nt' },
      { search: 'Sent%1' },
      { from: day(1) },
      { to: day(-2) },
      { project: 'x' },
    ])
      expect(await count(filter)).toBe(0);
    expect(await messageOf(count({ from: '2026-02-30' }))).toMatch(/“From” must be a date/);
    expect(await listAudit(await person())).toEqual([]);
  });

  it('is exported whole, with no formula for a spreadsheet to run', async () => {
    await transaction(async () => {
      for (let index = 0; index < 1_050; index++)
        await audit({ name: '=1+1' }, 'test.many', `"${index}",\né`);
    });
    const rows = parse(await (await exportAudit(ana, { search: 'test.many' }, 'csv')).text(), {
      columns: true,
      bom: true,
    });
    expect(new Set(rows.map(({ summary }) => summary)).size).toBe(1_050);
    expect(rows).toHaveLength(1_050);
    expect(rows[0]).toMatchObject({ userName: "'=1+1", summary: '"1049",\né' });
  });
});
