import { field, openLoadBalancer } from './editor-steps';
import { confirm, expect, expectAccessible, press, test } from './fixtures';

const link = (collection, name) => `projects/plumbline-sandbox/global/${collection}/${name}`;
const follow = (page, name) => page.getByRole('link', { name, exact: true }).click();

test('a dialog asks before it drops typed text', { tag: '@full' }, async ({ author: page }) => {
  const dialog = page.getByRole('dialog');
  const addresses = dialog.getByLabel('Addresses and ranges');
  await page.goto('/policies');
  await press(page, 'Adopt…');
  // A second press of Enter must not confirm.
  await expect(dialog).toBeFocused();
  await press(dialog, 'Adopt');
  await press(page, 'Block addresses…');
  await addresses.pressSequentially('198.51.100.0/24');
  await page.evaluate(() => history.back());
  await press(dialog, 'Keep editing');
  page.once('dialog', (question) => question.dismiss());
  await page.evaluate(() => location.reload());
  await page.keyboard.press('Escape');
  await expect(dialog.getByRole('alert')).toContainText('Discard what you typed?');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(addresses).toBeFocused();
  await expect(addresses).toHaveValue('198.51.100.0/24');
  await press(dialog, 'Close');
  await press(dialog, 'Discard');
  await expect(dialog).toBeHidden();

  await press(page, 'Block addresses…');
  await addresses.fill('1');
  await addresses.fill('');
  await dialog.getByLabel('For how long').selectOption({ label: '1 day' });
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
});

test(
  'a form on a page outlasts a link and a reload, until it is sent',
  { tag: '@full' },
  async ({ author: page, plumbline: { cloud } }) => {
    const { loadBalancingScheme, protocol, backends } = await cloud.get(link('backendServices', 'api'));
    await cloud.insert(link('backendServices', 'api-v2'), { loadBalancingScheme, protocol, backends });
    await openLoadBalancer(page, 'api');
    await follow(page, 'Roll out');
    await press(page, 'Add a stage');
    await field(page, 'Note for the reviewer').fill('For the sale');
    await page.getByRole('link', { name: /^Drift/ }).click();
    await press(page, 'Scan now');
    await page.goBack();
    await expect(field(page, 'Note for the reviewer')).toHaveValue('For the sale');
    const [form, service] = [page.url(), page.getByLabel('New service')];
    await expect(async () => {
      await page.reload();
      await expect(page.getByLabel('Stage 4: minutes')).toBeVisible({ timeout: 5000 });
      await service.selectOption('api-v2', { timeout: 1000 });
    }).toPass();
    await page.reload();
    await expect(service).toHaveValue(/api-v2$/);
    await expect(field(page, 'Note for the reviewer')).toHaveValue('For the sale');
    await press(page, 'Propose rollout');
    await page.waitForURL(/\/changes\/rollouts\//);
    await expect(page.getByRole('main')).toContainText('For the sale');
    await page.goto(form);
    await press(page, 'Remove stage 1');
    await expect(page.getByLabel(/^Stage \d: minutes/)).toHaveCount(2);
    await expect(field(page, 'Note for the reviewer')).toHaveValue('');
  },
);

test(
  'findings stay selected when their load balancer is adopted',
  { tag: '@full' },
  async ({ author: page, plumbline: { cloud } }) => {
    const loadBalancingScheme = 'EXTERNAL_MANAGED';
    const [service, map, proxy, rule] = [
      'backendServices',
      'urlMaps',
      'targetHttpProxies',
      'forwardingRules',
    ].map((collection) => link(collection, 'wiki'));
    await cloud.insert(service, { loadBalancingScheme });
    await cloud.insert(map, { defaultService: service });
    await cloud.insert(proxy, { urlMap: map });
    await cloud.insert(rule, { loadBalancingScheme, target: proxy, portRange: '80' });
    await page.goto('/projects');
    await follow(page, 'plumbline-sandbox');
    await expect(page.getByRole('heading', { name: 'plumbline-sandbox', level: 1 })).toBeVisible();
    await press(page, 'Scan now');
    const row = page.getByRole('row', { name: /^wiki/ });
    await press(row, 'Watch');
    await expect(row).toContainText('Watched');

    await page.goto('/findings?writer=Unknown');
    await expect(page.getByText('The list is not complete yet')).toBeHidden();
    const items = page.getByRole('list', { name: 'Findings' }).getByRole('listitem');
    await items
      .filter({ hasText: /wiki/ })
      .filter({ hasText: /logging/i })
      .getByRole('checkbox')
      .check();
    await confirm(page, 'Adopt…', 'Adopt');
    await expect(page.getByRole('button', { name: 'Fix 1' })).toBeEnabled();
    await expect(items).toHaveCount(1);
    await follow(page, 'All findings');
    await expect(items.nth(1)).toBeVisible();
  },
);
