import { field, openLoadBalancer } from './editor-steps';
import {
  approveAndApply,
  changeUrlOf,
  chooseFromMenu,
  confirm,
  expect,
  expectAccessible,
  press,
  test,
} from './fixtures';

test.use({ settings: { PLUMBLINE_SANDBOX_OPERATION_MS: '20' } });

const link = (collection, name) => `projects/plumbline-sandbox/global/${collection}/${name}`;
const driftOn = (page, path) =>
  page
    .getByRole('main')
    .getByRole('listitem')
    .filter({ hasText: path, has: page.getByRole('button', { name: 'Accept…' }) });

async function handEdit(page, { cloud }, name, fields) {
  await cloud.patch(link('backendServices', name), fields, 'night-shift@example.com');
  await page.goto('/drift');
  await press(page, 'Scan now');
  const drift = driftOn(page, Object.keys(fields)[0]);
  await expect(drift).toBeVisible();
  return drift;
}

test('on a phone, drift appears with no reload, names who did it, and is put back', async ({
  author,
  reviewer,
  plumbline,
}) => {
  const service = link('backendServices', 'shop-web');
  for (const page of [author, reviewer]) await page.setViewportSize({ width: 390, height: 844 });
  await author.goto('/drift');
  await plumbline.cloud.write(
    'POST',
    `${service}/setSecurityPolicy`,
    {},
    { 'x-emulator-user': 'night-shift@example.com' },
  );
  const drift = driftOn(author, 'securityPolicy');
  await expect(drift).toContainText('loses its Cloud Armor policy', { timeout: 60_000 });
  await expect(drift).toContainText(/Critical.*night-shift@example\.com/);
  expect(await author.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(author);

  await press(drift, 'Revert…');
  await approveAndApply(reviewer, await changeUrlOf(author));
  expect((await plumbline.cloud.get(service)).securityPolicy).toContain('edge-protection');
});

test('drift is found by a search that lives in the address, snoozed, and accepted with no write', async ({
  author: page,
  plumbline,
}) => {
  const drift = await handEdit(page, plumbline, 'blog', { timeoutSec: 77 });
  const writes = await plumbline.cloud.writes();
  await page.goto('/drift?q=nobody');
  await expect(drift).toHaveCount(0);
  await page.goto('/drift?q=night-shift');
  await press(drift, 'Snooze…');
  await press(page.getByRole('dialog'), 'Snooze');
  await expect(drift).toHaveCount(0);
  await page.getByRole('link', { name: /^Snoozed/ }).click();
  await expect(page).toHaveURL(/show=snoozed.*q=night-shift/);
  await press(drift, 'Accept…');
  await expectAccessible(page);
  await press(page.getByRole('dialog'), 'Accept');
  await expect(drift).toHaveCount(0);
  await openLoadBalancer(page, 'blog');
  await page.getByRole('link', { name: 'Configuration', exact: true }).click();
  await expect(page.getByRole('main')).toContainText('timeoutSec: 77');
  expect(await plumbline.cloud.writes()).toBe(writes);
});

test('an open dialog never accepts a value that it did not show', async ({ author: page, plumbline }) => {
  const service = link('backendServices', 'blog');
  const drift = await handEdit(page, plumbline, 'blog', { timeoutSec: 61, description: 'One write' });
  await press(drift, 'Accept…');
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('One write');

  await plumbline.cloud.patch(service, { timeoutSec: 1 });
  const other = await page.context().newPage();
  await handEdit(other, plumbline, 'blog', { timeoutSec: 1 });
  await expect(driftOn(other, 'timeoutSec')).toContainText('Drifted again');
  await page.bringToFront();
  // The refusal renders the page again, so the second try is the one that a refresh has come before.
  for (let tries = 0; tries < 2; tries++) {
    await press(dialog, 'Accept');
    await expect(dialog).toContainText('The value has changed again');
    await expect(dialog.getByRole('button', { name: 'Accept', exact: true })).toBeEnabled();
  }
  await expect(dialog.getByRole('group', { name: 'Found' }).filter({ hasText: '61' })).toBeVisible();
  await expectAccessible(page);

  await openLoadBalancer(page, 'blog');
  await confirm(page, 'Accept all…', 'Accept');
  await expect(page.getByRole('main')).toContainText('In sync');
});

test('an ignored field raises no alert, and its reason is on the load balancer’s page', async ({
  author: page,
  plumbline,
}) => {
  const drift = await handEdit(page, plumbline, 'api', { description: 'Release 41' });
  await chooseFromMenu(page, 'Ignore…', drift);
  await field(page, 'Reason').fill('The release robot writes it.');
  await press(page.getByRole('dialog'), 'Ignore');
  await expect(drift).toHaveCount(0);
  await plumbline.cloud.patch(link('backendServices', 'api'), { description: 'Release 42' });
  await handEdit(page, plumbline, 'api', { compressionMode: 'AUTOMATIC' });
  await expect(drift).toHaveCount(0);
  await openLoadBalancer(page, 'api');
  await page.getByRole('main').getByRole('link', { name: 'Settings', exact: true }).click();
  await expect(page.getByRole('main')).toContainText('The release robot writes it.');
  await expectAccessible(page);
});

test('an earlier moment is compared with now, and restored through review', async ({
  author,
  reviewer,
  plumbline,
}) => {
  const then = new Date().toISOString();
  await handEdit(author, plumbline, 'shop-web', { affinityCookieTtlSec: 60 });
  await openLoadBalancer(author, 'shop');
  await author.goto(`${author.url()}?tab=moment&at=${then}`);
  await expect(author.getByRole('region', { name: 'What has changed since' })).toContainText(
    'affinityCookieTtlSec',
  );
  await expectAccessible(author);
  await confirm(author, 'Restore to this time…', 'Propose');
  await approveAndApply(reviewer, await changeUrlOf(author));
  expect((await plumbline.cloud.get(link('backendServices', 'shop-web'))).affinityCookieTtlSec ?? 0).toBe(0);
});

test('a load balancer that Terraform made is found, watched, handed back as code, and adopted, with no write', async ({
  author: page,
  plumbline,
}) => {
  const { cloud } = plumbline;
  const loadBalancingScheme = 'EXTERNAL_MANAGED';
  const [service, map, proxy, rule] = [
    'backendServices',
    'urlMaps',
    'targetHttpProxies',
    'forwardingRules',
  ].map((collection) => link(collection, 'wiki'));
  await cloud.insert(service, { loadBalancingScheme, description: 'Managed by Terraform' });
  await cloud.insert(map, { defaultService: service });
  await cloud.insert(proxy, { urlMap: map });
  await cloud.insert(rule, { loadBalancingScheme, target: proxy, portRange: '80' });

  await page.goto('/projects');
  await page.getByRole('link', { name: 'plumbline-sandbox', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'plumbline-sandbox', level: 1 })).toBeVisible();
  await press(page, 'Scan now');
  const row = page.getByRole('row', { name: /^wiki/ });
  await expect(row).toContainText('Terraform');
  await expectAccessible(page);
  await press(row, 'Watch');
  await expect(row).toContainText('Watched');

  const drift = await handEdit(page, plumbline, 'wiki', { timeoutSec: 123 });
  const writes = await cloud.writes();
  await expect(drift.getByRole('button', { name: 'Revert…' })).toBeDisabled();
  await drift.getByRole('button', { name: 'Revert…' }).focus();
  await expect(page.getByRole('tooltip')).toContainText(/watch/i);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('tooltip')).toBeHidden();
  await openLoadBalancer(page, 'wiki');
  const address = page.url();
  await page.getByRole('link', { name: 'Export what drifted' }).click();
  await expect(page.getByRole('main')).toContainText(/timeout_sec\s+= 123/);

  await page.goto(`${address}?tab=settings`);
  await confirm(page, 'Adopt…', 'Adopt');
  await expect(page.getByRole('button', { name: 'Edit', exact: true })).toBeEnabled();
  expect(await cloud.writes()).toBe(writes);
});

test(
  'a project’s page says that polling fails, until it works again',
  { tag: '@full' },
  async ({ author, plumbline }) => {
    await author.goto('/projects');
    await author.getByRole('link', { name: 'plumbline-sandbox', exact: true }).click();
    await author.waitForURL('/projects/*');
    await plumbline.cloud.control('faults', {
      kind: 'missing-permission',
      method: 'aggregatedList',
      path: 'operations',
      count: 3,
    });
    const notice = author.getByRole('status').filter({ hasText: 'Polling for changes has failed' });
    await expect(async () => {
      await author.reload();
      await expect(notice).toContainText(/compute\.globalOperations\.list.*every 5 minutes/, {
        timeout: 2_000,
      });
    }).toPass({ timeout: 60_000 });
    await expectAccessible(author);
    await expect(notice).toBeHidden({ timeout: 90_000 });
  },
);

test(
  'what lies in a project that Plumbline lacks is unknown, and a comparison says that it left it out',
  { tag: '@full' },
  async ({ author: page, plumbline: { cloud } }) => {
    const far = 'projects/somebody-elses/global/backendServices/far';
    await cloud.insert(far, { loadBalancingScheme: 'EXTERNAL_MANAGED' });
    await cloud.patch(link('urlMaps', 'api'), { defaultService: far });
    await page.goto('/drift');
    await press(page, 'Scan now');
    await expect(driftOn(page, 'defaultService')).toBeVisible();
    await openLoadBalancer(page, 'api');
    await expect(page.getByText('Its resources in somebody-elses are checked only')).toBeVisible();
    await page.goto(`${page.url()}?tab=compare&from=${new Date().toISOString()}`);
    await expect(page.getByText('Its resources in somebody-elses were not compared')).toBeVisible();
    await expectAccessible(page);
  },
);
