import { request as httpRequest } from 'node:http';
import { field } from './editor-steps';
import { chooseFromMenu, confirm, expect, expectAccessibleAnywhere, press, test } from './fixtures';
import { startConsole } from './running-console';
import { PASSWORD, PROJECT, site, startEndpoint } from './team-steps';
import { Visitor } from './visitor';

let endpoint, plumbline;

test.use({ baseURL: ({}, provide) => provide(plumbline?.url) });

test.beforeAll(async () => {
  endpoint = await startEndpoint();
  await endpoint.create(site('storefront'));
  plumbline = await startConsole({ PLUMBLINE_COMPUTE_ENDPOINT: endpoint.url });
});

test.afterAll(async () => {
  await plumbline?.remove();
  await endpoint?.stop();
});

const shownSecret = (page, label) => page.getByRole('dialog').getByLabel(label, { exact: true }).inputValue();

test('the first administrator adds a real project and a colleague, out of the sandbox’s reach', async ({
  page,
  author,
  browser,
}) => {
  const main = page.getByRole('main');
  const violations = [];
  page.on(
    'console',
    (message) => /Content Security Policy/.test(message.text()) && violations.push(message.text()),
  );

  await test.step('the set-up token makes the first administrator', async () => {
    await page.goto('/');
    await expectAccessibleAnywhere(page);
    await field(page, 'Set-up token').fill('a guess');
    await field(page, 'Name').fill('First administrator');
    await field(page, 'Email address').fill('root@example.com');
    await field(page, 'Password').fill(PASSWORD);
    await press(page, 'Create administrator');
    await expect(main).toContainText('That is not the set-up token.');
    await field(page, 'Set-up token').fill(plumbline.setupToken());
    await press(page, 'Create administrator');
    await page.getByRole('link', { name: 'Add projects' }).click();
  });

  const projectUrl =
    await test.step('a project is added through the operator’s endpoint, with no write', async () => {
      const { writes } = await endpoint.control('GET', 'stats');
      await field(page, 'Project IDs').fill(PROJECT);
      await page.getByLabel('Watch every load balancer').uncheck();
      await press(page, 'Add 1 project');
      await expect(page.getByRole('heading', { name: PROJECT, level: 1 })).toBeVisible();
      const url = page.url().split('?')[0];
      await page.goto(url);
      await expect(main).toContainText('storefront');
      expect((await endpoint.control('GET', 'stats')).writes).toBe(writes);
      return url;
    });

  await test.step('a sandbox account neither sees it nor can add one', async () => {
    await author.goto('/projects');
    await expect(author.getByRole('main')).toContainText('plumbline-sandbox');
    await expect(author.getByRole('main')).not.toContainText(PROJECT);
    for (const address of [projectUrl, '/projects/new'])
      expect((await author.goto(address)).status()).toBe(404);
  });

  const guest = await (await browser.newContext({ baseURL: plumbline.url })).newPage();
  await test.step('a colleague comes by a link, and sees the project once given a role', async () => {
    await page.goto('/people');
    await press(page, 'Invite a colleague');
    await field(page, 'Name').fill('Colleague');
    await field(page, 'Email address').fill('colleague@example.com');
    await press(page, 'Invite');
    const link = await shownSecret(page, 'Sign-in link');
    await guest.goto(link);
    await expectAccessibleAnywhere(guest);
    await field(guest, 'Password').fill(PASSWORD);
    await press(guest, 'Save and sign in');
    await guest.waitForURL('/load-balancers');
    expect((await guest.goto(projectUrl)).status()).toBe(404);
    await guest.goto(link);
    await expect(guest.getByRole('heading', { name: 'This link no longer works' })).toBeVisible();

    await page.goto(`/people?project=${projectUrl.split('/').at(-1)}`);
    await press(page.getByRole('row', { name: /colleague@/ }), 'Change role');
    await field(page, 'Role').selectOption('viewer');
    await press(page, 'Save');
    await expect(page.getByRole('row', { name: /colleague@/ })).toContainText('Viewer');
    expect((await guest.goto(projectUrl)).status()).toBe(200);
  });

  await test.step('a token works until it is revoked', async () => {
    await guest.goto('/tokens');
    await press(guest, 'New token');
    await field(guest, 'Name').fill('Pipeline');
    await press(guest, 'Create token');
    const pipeline = new Visitor(plumbline.url, { token: await shownSecret(guest, 'Token') });
    expect((await pipeline.api('GET /projects')).items).toMatchObject([{ name: PROJECT }]);
    await page.goto('/tokens');
    await confirm(page, 'Revoke');
    expect((await pipeline.tryApi('GET /projects')).status).toBe(401);
  });

  await test.step('a console token has its own roles', async () => {
    await press(page, 'New console token');
    await field(page, 'Name').fill('Deploy');
    await page.getByRole('dialog').getByLabel(PROJECT).selectOption('editor');
    await press(page, 'Create token');
    const deploy = new Visitor(plumbline.url, { token: await shownSecret(page, 'Token') });
    expect((await deploy.api('GET /projects')).items).toMatchObject([{ name: PROJECT }]);
    await press(page, 'Done');
    await expect(page.getByRole('row', { name: /Deploy/ })).toContainText(`Editor in ${PROJECT}`);
  });

  await test.step('a disabled account is signed out at once, and the audit log has it all', async () => {
    await page.goto('/people');
    await chooseFromMenu(page, 'Disable…', page.getByRole('row', { name: /colleague@/ }));
    await press(page.getByRole('dialog'), 'Disable');
    await expect(page.getByRole('button', { name: 'Enable' })).toBeVisible();
    await guest.reload();
    await field(guest, 'Email address').fill('colleague@example.com');
    await field(guest, 'Password').fill(PASSWORD);
    await press(guest, 'Sign in');
    await expect(guest.getByRole('main')).toContainText('do not match an account');
    await expectAccessibleAnywhere(guest);

    await page.goto('/audit');
    for (const action of ['account.create', 'project.add', 'token.revoke', 'account.refused'])
      await expect(main).toContainText(action);
    await field(main, 'Search').fill('pipeline');
    await press(main, 'Search');
    await expect(main.getByRole('row')).toHaveCount(3);
  });

  for (const address of ['/projects/new', '/people', '/tokens', '/audit', '/account', '/operations']) {
    await page.goto(address);
    await expectAccessibleAnywhere(page);
  }
  expect(violations).toEqual([]);
});

test('markup that gets into a page runs no script', async ({ page }) => {
  await page.goto('/');
  const blocked = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
        document.body.insertAdjacentHTML('beforeend', '<img src="data:," onerror="window.ran = true">');
      }),
  );
  expect([blocked, await page.evaluate('window.ran')]).toEqual(['script-src-attr', undefined]);
});

test('another site’s page, and an unknown host name, are turned away', async () => {
  const statusWith = (method, headers) =>
    new Promise((resolve, reject) =>
      httpRequest(plumbline.url, { method, headers }, (reply) => resolve(reply.resume().statusCode))
        .on('error', reject)
        .end(),
    );
  expect(await statusWith('GET', {})).toBe(200);
  expect(await statusWith('GET', { host: 'elsewhere.example.com' })).toBe(421);
  expect(await statusWith('POST', { origin: 'https://elsewhere.example.com' })).toBe(403);
});

test('metrics count requests, and none of the sandbox’s load balancers', async () => {
  const { text } = await new Visitor(plumbline.url).request('/metrics');
  expect(text).toMatch(/^plumbline_database_up 1$/m);
  expect(text).toMatch(/^# TYPE plumbline_load_balancers gauge$/m);
  expect(text).not.toMatch(/^plumbline_load_balancers\{.*\} [1-9]/m);
  expect(text).toMatch(/^plumbline_http_request_duration_seconds_count\{kind="probe",status="200"\} [1-9]/m);
});
