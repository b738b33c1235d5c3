import path from 'node:path';
import { NO_CORPUS } from '../test/nothing-skipped.js';
import { field } from './editor-steps';
import { confirm, expect, expectAccessible, press, test } from './fixtures';
import { startConsole } from './running-console';
import { colleague, PASSWORD, PROJECT, signInAs, site, startEndpoint } from './team-steps';
import { Visitor } from './visitor';

// A company's 150 load balancers in 40 projects. The tests build on each other, in one console and one tab.
const corpus = process.env.PLUMBLINE_CORPUS;
const CART = 'projects/acme-shop-prod/global/backendServices/storefront-cart';

let endpoint, plumbline, page;
let clicks = 0;

/** Does nothing without the corpus, which holds the estate. */
const onFleet = (title, body) =>
  corpus ? test(title, { tag: '@full' }, body) : test.skip(`${title} (${NO_CORPUS})`, { tag: '@full' }, body);

test.describe.configure({ mode: 'serial' });

test.beforeAll(async ({ browser }) => {
  if (!corpus) return;
  endpoint = await startEndpoint('--load', path.join(corpus, 'fleet/estate.json'));
  await endpoint.control('POST', 'health', { target: CART, state: 'UNHEALTHY' });
  for (const [project, env] of [
    ['acme-shop-prod', 'prod'],
    ['acme-shop-dev', 'dev'],
    ['acme-pay-prod', 'prod'],
  ])
    await endpoint.control('POST', 'project', {
      project,
      folder: `Retail/${project.split('-')[1]}`,
      labels: { env },
    });
  plumbline = await startConsole({
    PLUMBLINE_COMPUTE_ENDPOINT: endpoint.url,
    PLUMBLINE_HEALTH_REQUESTS: '60',
  });
  page = await browser.newPage({ baseURL: plumbline.url, viewport: { width: 1440, height: 1000 } });
  await page.exposeFunction('countClick', () => void (clicks += 1));
  await page.addInitScript('addEventListener("pointerdown", () => countClick(), true)');
});

test.beforeEach(() => void (clicks = 0));

test.afterAll(async () => {
  await page?.context().close();
  await plumbline?.remove();
  await endpoint?.stop();
});

async function find(text) {
  await page.getByRole('dialog').getByRole('combobox').fill(text);
  return page.getByRole('dialog').getByRole('option').first();
}

onFleet('five clicks lead from an empty console to 150 watched load balancers, across a crash', async () => {
  await page.goto('/');
  await field(page, 'Set-up token').fill(plumbline.setupToken());
  await field(page, 'Name').fill('Platform engineer');
  await field(page, 'Email address').fill('root@example.com');
  await field(page, 'Password').fill(PASSWORD);
  await press(page, 'Create administrator');
  await page.getByRole('link', { name: 'Add projects' }).click();

  await field(page, 'Folder').selectOption('Retail');
  await field(page, 'Label').selectOption('env=prod');
  await expect(page.getByRole('list', { name: 'Projects to add' }).getByRole('listitem')).toHaveText([
    /acme-pay-prod/,
    /acme-shop-prod/,
  ]);
  for (const filter of ['Folder', 'Label']) await field(page, filter).selectOption('');
  await page.getByLabel('Select all 40').check();
  await expectAccessible(page);
  await press(page, 'Add 40 projects');

  await expect(page.getByRole('progressbar')).toBeVisible();
  await expect(page.getByText(/[1-9]\d* load balancers? so far/)).toBeVisible();
  const progress = page.url();
  // A page that refreshes just as its server dies ends on the browser's error page.
  await page.goto('about:blank');
  await plumbline.restart('SIGKILL');
  await page.goto(progress);
  await expect(page.getByText('Plumbline has 150 load balancers in 40 projects')).toBeVisible({
    timeout: 240_000,
  });
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Show them' }).click();
  await expect(page.getByRole('heading', { name: 'Load balancers', level: 1 })).toBeVisible();
  await expect(page.getByRole('main')).toContainText('150');
  expect(clicks).toBe(5);
  expect((await endpoint.control('GET', 'stats')).writes).toBe(0);
});

onFleet('two clicks lead from a pasted URL to its unhealthy backend', async () => {
  await press(page, 'Find');
  let asked = 0;
  // Health is collected in the background, a little after a load balancer is first watched.
  await expect(async () => {
    const route = await find(`http://toys.shops.acme.example/cart/42?visit=${(asked += 1)}`);
    await expect(route).toContainText(/storefront.*Redirects to https:.*\/cart\/\*.*storefront-cart.*Down/, {
      timeout: 5_000,
    });
  }).toPass({ timeout: 120_000 });
  await expectAccessible(page);
  await page.getByRole('option').first().click();

  const worst = page.getByRole('list', { name: 'Health of each service' }).getByRole('listitem').first();
  await expect(worst).toContainText(/Down.*storefront-cart/);
  await expect(worst).toBeInViewport();
  expect(clicks).toBe(2);
});

onFleet('GKE’s are found by their Kubernetes names, and are not offered for adoption', async () => {
  await page.keyboard.press('Control+k');
  await expect(await find('34.120.10.5')).toContainText(/^storefront.*acme-shop-prod/);
  await expect(await find('https://shop-app.acme.example/')).toContainText(
    /^Ingress shop\/frontend.*acme-shop-prod.*GKE/,
  );
  await expect(await find('shop/external')).toContainText(/^Gateway shop\/external/);
  await page.keyboard.press('Enter');

  const main = page.getByRole('main');
  await expect(page.getByRole('heading', { name: 'Gateway shop/external', level: 1 })).toBeVisible();
  await expect(main).toContainText('answers 404');
  await main.getByRole('link', { name: 'Settings' }).click();
  await expect(main).toContainText('GKE manages it');
  await expect(main.getByRole('button', { name: /^Adopt/ })).toHaveCount(0);
});

onFleet('thirty findings are fixed by one approval', async () => {
  test.slow();
  const cookies = await page.context().cookies();
  const root = new Visitor(plumbline.url, {
    cookie: cookies.map(({ name, value }) => `${name}=${value}`).join('; '),
  });
  await root.makeToken();
  const oldTls = async (query) => (await root.api(`GET /findings?check=old-tls&${query}`)).items;
  await expect
    .poll(async () => (await root.api('GET /findings/summary')).projectsBehind, { timeout: 120_000 })
    .toBe(0);

  await page.goto('/findings?check=old-tls&writer=Terraform');
  await page.getByText('with a snippet for Terraform').first().click();
  await expect(page.getByText(/^ssl_policy = /m).first()).toBeVisible();

  // Those that were made by hand are taken over. The tools keep theirs.
  const byHand = await oldTls('writer=Unknown');
  const { writes } = await endpoint.control('GET', 'stats');
  await page.goto('/findings');
  await field(page, 'Writer').selectOption('Unknown');
  await field(page, 'Check').selectOption('old-tls');
  await press(page, 'Filter');
  await page.getByLabel('Select all 30').check();
  await confirm(page, 'Adopt 30…', 'Adopt');
  await page.waitForURL(/selected=/, { timeout: 120_000 });
  await expect(page.getByRole('button', { name: 'Fix 30' })).toBeEnabled({ timeout: 60_000 });
  await expectAccessible(page);
  await press(page, 'Fix 30');
  await press(page.getByRole('dialog'), 'Propose');
  await expect(page.getByRole('heading', { name: 'Fix 30 findings' })).toBeVisible({ timeout: 120_000 });
  await expect(page.getByRole('button', { name: 'Approve' })).toBeDisabled();
  await expectAccessible(page);

  // The role in one project is not enough for a batch that touches thirty.
  const id = page.url().split('/').at(-1);
  const roles = Object.fromEntries(byHand.map(({ project }) => [project.id, 'approver']));
  const local = await colleague(root, 'local', { [byHand[0].project.id]: 'approver' });
  expect((await local.tryApi(`POST /batches/${id}/approve`, {})).text).toContain('in every project');
  expect((await endpoint.control('GET', 'stats')).writes).toBe(writes);

  await signInAs(page, await colleague(root, 'approver', roles));
  await page.goto('/changes?show=waiting');
  await page.getByRole('link', { name: 'Fix 30 findings' }).click();
  await confirm(page, 'Approve');
  await confirm(page, 'Apply');
  await expect(page.getByText(/^[2-9] of 30 changes done/)).toBeVisible({ timeout: 120_000 });
  await plumbline.restart('SIGKILL');
  await expect(page.getByText('30 changes applied')).toBeVisible({ timeout: 300_000 });
  for (const { resource } of byHand)
    expect((await endpoint.get(resource)).sslPolicy).toContain('/sslPolicies/modern');
  await expect.poll(() => oldTls('writer=Plumbline'), { timeout: 60_000 }).toEqual([]);

  await page.goto('/audit/report');
  const applied = page.getByRole('listitem').filter({ hasText: 'Part of “Fix 30 findings”' });
  await expect(applied.filter({ hasText: /Applied.*approver@example\.com/ })).toHaveCount(30);
  await expectAccessible(page);

  // The export is of the period that was typed, without Show.
  await field(page, 'First day').fill('2020-01-01');
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Export CSV' }).click();
  expect((await download).suggestedFilename()).toContain('2020-01-01-to');
});

onFleet('the command line adds a project by its label, and finds a URL', async () => {
  const root = new Visitor(plumbline.url);
  await root.act('signInAction', '', { email: 'root@example.com', password: PASSWORD });
  const { token } = await root.makeToken();
  const run = (line) =>
    plumbline.command(line.split(' '), { PLUMBLINE_URL: plumbline.url, PLUMBLINE_TOKEN: token });
  await endpoint.create(site('newcomer'));
  await endpoint.control('POST', 'project', { project: PROJECT, labels: { env: 'prod' } });

  expect(await run('add-projects --connection endpoint --label env=prod')).toEqual({
    code: 0,
    output: 'Added 1 project, with 1 load balancer.\nAdded before: acme-pay-prod, acme-shop-prod.\n',
  });
  expect((await run('add-projects --connection endpoint Not_an_id')).code).toBe(2);
  expect((await run('find https://www.acme.example/cart/1')).output).toMatch(/storefront-cart: down/);

  const { id } = (await root.api('GET /projects?limit=100')).items.find(({ name }) => name === PROJECT);
  await root.api(`POST /projects/${id}/remove`, { confirmation: PROJECT });
});
