import { confirm, expect, expectAccessibleAnywhere, press, test } from './fixtures';
import { runPlumbline } from './running-console';
import { colleague, firstAdministrator, signInAs } from './team-steps';

const SHOP_WEB = 'projects/plumbline-sandbox/global/backendServices/shop-web';
const PHONE = { width: 390, height: 844 };

test('a drain from a phone', { tag: '@full' }, async ({ browser, plumbline, reviewer }) => {
  test.slow();
  const root = await firstAdministrator(plumbline);
  const { id: projectId } = (await root.api('GET /projects')).items.find(
    ({ name }) => name === 'plumbline-sandbox',
  );
  const ana = await colleague(root, 'ana', { [projectId]: 'editor' });
  const scalers = async () => (await plumbline.cloud.get(SHOP_WEB)).backends.map((one) => one.capacityScaler);
  const page = await (await browser.newContext({ baseURL: plumbline.url, viewport: PHONE })).newPage();
  async function check(name) {
    await expectAccessibleAnywhere(page, name);
    await page.setViewportSize(PHONE);
  }

  await test.step('an administrator gives the right', async () => {
    await signInAs(page, root);
    await page.goto(`/people?project=${projectId}`);
    await press(page.getByRole('row', { name: /ana@/ }), 'Change role');
    await page.getByLabel('On call in this project').check();
    await press(page.getByRole('dialog'), 'Save');
    await expect(page.getByRole('row', { name: /ana@/ })).toContainText('On call');
  });

  await signInAs(page, ana);
  await page.goto('/load-balancers');
  await page.getByRole('link', { name: 'On call' }).click();
  const drain = page.getByRole('link', { name: 'Drain… europe-west1-b' });
  await drain.waitFor();
  await check('places');

  await test.step('nothing healthy would remain', async () => {
    await plumbline.cloud.control('health', { target: SHOP_WEB, state: 'UNHEALTHY' });
    await drain.click();
    await expect(page.getByRole('region', { name: 'Left out unless you select it' })).toContainText('Down');
    await page.getByLabel('Reason').fill('Belgium is failing.');
    await press(page, 'Drain now');
    await expect(page.getByText(/Nothing was drained/)).toBeVisible();
    await expect(page.getByLabel('Reason')).toHaveValue('Belgium is failing.');
    await check('refused');
    await plumbline.cloud.control('health', { target: SHOP_WEB, state: 'HEALTHY' });
    await page.goBack();
  });

  await test.step('two taps and a reason', async () => {
    await drain.click();
    await expect(page.getByRole('region', { name: 'Drains 1 service' })).toContainText(
      /shop-europe.*Remaining backends Probes pass.*shop-us/,
    );
    await page.getByLabel('Reason').fill('Belgium is failing.');
    await press(page, 'Drain now');
    await expect(
      page.getByRole('banner').or(page.locator('header')).getByText('Drained', { exact: true }),
    ).toBeVisible({ timeout: 60_000 });
    expect(await scalers()).toEqual([1, 0]);
    await check('drained');
    await plumbline.cloud.control('health', { target: SHOP_WEB, state: 'UNHEALTHY' });
    await page.reload();
    await expect(page.getByText('No healthy backend remains in shop-web')).toBeVisible();
    await plumbline.cloud.control('health', { target: SHOP_WEB, state: 'HEALTHY' });
  });

  await test.step('another approver reviews it', async () => {
    await reviewer.reload();
    await reviewer.getByRole('link', { name: /On call.*1 to review/ }).click();
    await expect(reviewer.getByRole('region', { name: 'To review' })).toContainText('Belgium is failing.');
    await confirm(reviewer, 'Review…', 'Record review');
    await expect(reviewer.getByRole('region', { name: /^Reviewed/ })).toContainText('Justified');
    await reviewer.goto('/changes');
    await expect(reviewer.getByRole('row', { name: /Drain europe-west1-b/ })).toContainText('Emergency');
  });

  await test.step('the load balancer shows it, and it is undrained from there', async () => {
    await page.getByRole('link', { name: 'shop', exact: true }).click();
    await page.getByRole('region', { name: 'Health' }).waitFor();
    await page.getByRole('link', { name: 'Undrain…' }).click();
    await expect(page.getByRole('region', { name: 'Undrains 1 service' })).toContainText(
      /0%.*100%.*Backends to restore/,
    );
    await check('undrain');
    await page.getByLabel('Reason').fill('It has recovered.');
    await press(page, 'Undrain now');
    await expect(page.getByText(/This drain has ended/)).toBeVisible({ timeout: 60_000 });
    expect(await scalers()).toEqual([1, 1]);
  });
  await page.context().close();

  await test.step('and from the command line', async () => {
    const secret = await ana.act('createTokenAction', {
      name: 'Pager',
      role: 'editor',
      days: '7',
      onCall: 'on',
    });
    async function run(line, token = secret) {
      const running = runPlumbline(line.split(' '), { PLUMBLINE_URL: plumbline.url, PLUMBLINE_TOKEN: token });
      await running.exited;
      return `${running.child.exitCode} ${running.output}`;
    }
    expect(await run('drain europe-west1 --now --reason Again', ana.token)).toMatch(
      /^2 .*does not have the on-call right/s,
    );
    expect(await run('drain europe-west1 --now --reason Again')).toMatch(
      /^1 .*api-europe: not drained.*Partly drained/s,
    );
    expect(await run('undrain europe-west1 --now --reason Over')).toMatch(/^0 .*Ended/s);
    expect(await run('emergencies')).toMatch(/^0 .*“Undrain europe-west1” by ana: Over/s);
    const link = 'projects/plumbline-sandbox/global/securityPolicies/edge-protection';
    await root.api(`POST /projects/${projectId}/subjects`, { link, mode: 'managed' });
    const [change] = /http\S+\/changes\/\S+/.exec(await run('block edge-protection 192.0.2.9 --hours 1'));
    expect(await run(`apply ${change} --now --reason Attack`)).toMatch(/^0 .*Applied “Block 192.0.2.9/s);
  });
});
