import fs from 'node:fs';
import { SOURCES, stateOf } from '../test/source-files';
import { expect, expectAccessible, press, test } from './fixtures';

const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

test('a load balancer is exported, and its edited export is imported as a draft', async ({
  author: page,
}) => {
  await page.getByRole('link', { name: 'shop', exact: true }).click();
  await page.getByRole('link', { name: 'Export', exact: true }).click();
  await page.getByRole('link', { name: 'With import blocks' }).click();
  await expect(page.locator('pre')).toContainText('to = google_compute_url_map.shop');
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Config Connector' }).click();
  await expect(page.locator('pre')).toContainText('kind: ComputeURLMap');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')]);
  expect(download.suggestedFilename()).toBe('shop.kcc.yaml');
  const manifests = fs.readFileSync(await download.path(), 'utf8');

  await page.goto('/load-balancers');
  await page.getByRole('main').getByRole('link', { name: 'Import', exact: true }).click();
  const edited = manifests.replace(
    /kind: ComputeURLMap\n[^]*?spec:\n(  description: .*\n)?/,
    (start, old = '') => `${start.replace(old, '')}  description: Edited\n`,
  );
  await page.getByLabel('Or paste').fill(edited);
  await press(page, 'Preview');
  await expect(page.getByText('Read as: Config Connector manifests')).toBeVisible();
  await expect(page.getByText('1 difference from its desired state')).toBeVisible();
  await expectAccessible(page);
  await press(page, 'Open as a draft');
  await page.waitForURL(/\/drafts\//);
});

test('an import says what is wrong or left behind, and sends only load balancers', async ({
  author: page,
}) => {
  await page.getByRole('main').getByRole('link', { name: 'Import', exact: true }).click();
  await page.getByLabel('Or paste').fill('name: web\n  timeoutSec: 3');
  await press(page, 'Preview');
  await expect(page.getByText('pasted text:2:13: This is not valid YAML or JSON')).toBeVisible();

  const sent = [];
  page.on('request', (request) => sent.push(request.postData()));
  await page.getByLabel('Or paste').fill('');
  await page
    .getByLabel('Choose files')
    .setInputFiles([
      file('site.tfstate', SOURCES['terraform-state']),
      file('database.tfstate', stateOf(['google_sql_user', { password: 'hunter2' }])),
    ]);
  await press(page, 'Preview');
  await expect(page.getByText('Read as: Terraform state')).toBeVisible();
  await page.getByText('1 item that no load balancer needs').click();
  await expect(page.getByText('google_sql_user.this')).toBeVisible();
  expect(sent.join()).toContain('backendServices/web');
  expect(sent.join()).not.toContain('hunter2');
});

test('a Terraform plan is reviewed without leaving the browser', async ({ author: page }) => {
  await page.goto('/changes');
  await page.getByRole('link', { name: 'Review a Terraform plan' }).click();
  const sent = [];
  page.on('request', (request) => sent.push(request.postData() ?? ''));
  const picker = page.getByLabel('Choose a plan');
  await picker.setInputFiles('examples/canary-plan.json');
  const main = page.getByRole('main');
  await expect(main).toContainText('Drains europe-west1 from web. us-central1 takes all its traffic.');
  await expect(main).toContainText('google_compute_backend_service.api_v2');
  await expectAccessible(page);

  await picker.setInputFiles(file('list.json', '[{"name": "web"}]'));
  await expect(main).toContainText('This is not a Terraform plan');
  await expect(main).not.toContainText('Drains');
  expect(sent.join('')).not.toContain('api-v2');
});
