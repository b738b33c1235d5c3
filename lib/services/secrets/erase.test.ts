import { expect, it } from 'vitest';
import { db } from '@/lib/db/client';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { drifting } from '@/test/drifting';
import { eraseProjectSecrets } from './erase';

const app = useConsole();
const blog = inSandbox('backendServices', 'blog');

it('erases a secret that has been replaced, once no change is open, and keeps the one in use', async () => {
  const signIn = (oauth2ClientSecret) =>
    setting(blog, 'iap', { enabled: true, oauth2ClientId: 'blog', oauth2ClientSecret });
  await app.land(await app.proposeEdit('blog', signIn('the first secret')));
  const change = await app.proposeEdit('blog', signIn('the second secret'));
  expect((await refusalOf(eraseProjectSecrets(app.author, app.projectId))).kind).toBe('conflict');
  await app.land(change);
  const { iap } = await app.emulator.get(blog);
  expect(await db().secret.count()).toBe(2);

  await eraseProjectSecrets(app.author, app.projectId);
  expect(await db().secret.count()).toBe(1);
  await app.land(await app.proposeEdit('blog', setting(blog, 'timeoutSec', 40)));
  expect(await app.emulator.get(blog)).toMatchObject({ timeoutSec: 40, iap });
  expect(await drifting(app).scanned('blog')).toMatchObject({ openDrift: [], notKept: [] });
});
