import { beforeEach, describe, expect, it, vi } from 'vitest';
import { createFirstAdministrator } from '@/lib/services/accounts';
import { runtime } from '@/lib/services/runtime';
import { settings } from '@/lib/settings';
import { refusalOf, useConsole } from '@/test/console';
import { auth } from './auth';
import { isAllowedHost } from './host';
import { currentUser, enterSandbox, signIn, signOut } from './session';

// Next.js gives these only inside a request. The browser tests cover the cookie's way there and back.
const request = vi.hoisted(() => ({ headers: new Headers() }));
vi.mock('next/headers', () => ({ headers: async () => request.headers }));

const app = useConsole();

beforeEach(() => {
  request.headers = new Headers({ host: 'localhost:4567' });
});

const keepCookie = ({ headers }) => request.headers.set('cookie', headers.getSetCookie()[0].split(';')[0]);

describe('a session', () => {
  it('starts with the right password only, and ends on signing out', async () => {
    const account = { email: 'ana@example.com', password: 'a long enough password' };
    const ana = await createFirstAdministrator({ ...account, name: 'Ana', token: runtime().setupToken });
    for (const wrong of [{ password: 'another long password' }, { email: app.author.email }, { email: '' }])
      expect((await refusalOf(signIn({ ...account, ...wrong }))).message).toMatch(/do not match/);
    await signIn({ ...account, email: ' Ana@example.com ' });
    expect(await currentUser()).toBeUndefined();
    keepCookie(await auth().api.signInEmail({ body: account, returnHeaders: true }));
    expect(await currentUser()).toEqual(ana);
    await signOut();
    expect(await currentUser()).toBeUndefined();
  });

  it('cannot be had by signing up', async () => {
    const body = { name: 'Eve', email: 'eve@example.com', password: 'a long enough password' };
    await expect(auth().api.signUpEmail({ body })).rejects.toThrow(/not enabled/);
  });

  it('is refused under a foreign host name', async () => {
    request.headers.set('host', 'elsewhere.example.com:4567');
    expect((await refusalOf(enterSandbox('author'))).kind).toBe('forbidden');
    expect((await refusalOf(currentUser())).kind).toBe('forbidden');
  });

  it('in the sandbox survives a restart, but not a move onto a network', async () => {
    keepCookie(await auth().api.enterSandbox({ body: { part: 'reviewer' }, returnHeaders: true }));
    await app.restart();
    expect(await currentUser()).toEqual(app.reviewer);
    await app.restart({ PLUMBLINE_HOST: '0.0.0.0' });
    expect(await currentUser()).toBeUndefined();
    expect((await refusalOf(enterSandbox('author'))).message).toMatch(/on a network/);
  });
});

it.each([
  ['127.0.0.1:3000', true],
  ['LOCALHOST:1', true],
  ['[::1]:3000', true],
  ['lb.example.com', true],
  ['localhost.example.com', false],
  ['127.0.0.1.example.com:3000', false],
  ['example.com@localhost', false],
  [null, false],
])('a console on loopback takes the host %s: %s', (header, allowed) => {
  expect(isAllowedHost(header, settings({ PLUMBLINE_URL: 'https://lb.example.com' }))).toBe(allowed);
});
