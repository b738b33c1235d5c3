import { betterAuth, type BetterAuthPlugin } from 'better-auth';
import { APIError, createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { nextCookies } from 'better-auth/next-js';
import { z } from 'zod';
import { authStorage } from '@/lib/db/users';
import { runtime, type Runtime } from '@/lib/services/runtime';
import { SANDBOX_ACCOUNTS } from './sandbox-accounts';

const sandboxEntry = {
  id: 'sandbox',
  endpoints: {
    enterSandbox: createAuthEndpoint(
      '/sandbox/enter',
      {
        method: 'POST',
        body: z.object({ part: z.enum(['author', 'reviewer']) }),
        metadata: { SERVER_ONLY: true },
      },
      async (call) => {
        const { internalAdapter } = call.context;
        const found = await internalAdapter.findUserByEmail(SANDBOX_ACCOUNTS[call.body.part].email);
        if (!found) throw new APIError('NOT_FOUND');
        const session = await internalAdapter.createSession(found.user.id);
        await setSessionCookie(call, { session, user: found.user });
        return { user: found.user };
      },
    ),
  },
} satisfies BetterAuthPlugin;

// Only server actions call this: better-auth's own HTTP routes are not mounted.
const createAuth = ({ settings, keys }: Runtime) =>
  betterAuth({
    baseURL: settings.url,
    secret: keys.session,
    database: authStorage(),
    emailAndPassword: { enabled: true, disableSignUp: true },
    user: { additionalFields: { role: { type: 'string', input: false } } },
    telemetry: { enabled: false },
    logger: { level: 'error' },
    advanced: {
      // Cookies ignore ports, so two consoles on one machine would sign each other out.
      cookiePrefix: `plumbline-${keys.id}`,
      useSecureCookies: settings.url.startsWith('https:'),
    },
    plugins: [sandboxEntry, nextCookies()],
  });

type Auth = ReturnType<typeof createAuth>;

const instances = new WeakMap<Runtime, Auth>();

export function auth(): Auth {
  const running = runtime();
  const instance = instances.get(running) ?? createAuth(running);
  instances.set(running, instance);
  return instance;
}
