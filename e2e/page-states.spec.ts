import { expect, test } from '@playwright/test';
import { sampled } from '../test/depth.js';
import { fillIn, openSection, propose as proposeDraft } from './editor-steps';
import { chooseFromMenu, offScreen, press } from './fixtures';
import { startConsole } from './running-console';
import {
  addProject,
  colleague,
  firstAdministrator,
  inProject,
  PROJECT,
  signInAs,
  site,
  startEndpoint,
  untilChange,
} from './team-steps';

/** As long as Google allows, with nowhere to break a line. */
const longName = (first) => first.padEnd(63, 'checkoutfrontend');

const LISTS = ['load-balancers', 'changes', 'drift', 'drift?show=history', 'projects'];
const OTHERS = [
  'load-balancers/import',
  'projects/new',
  'notifications',
  'people',
  'tokens',
  'audit',
  'operations',
  'account',
];
const addressesOf = (pages) => Object.fromEntries(pages.map((page) => [page, `/${page}`]));

let endpoint, plumbline, root, projectId;

test.describe.configure({ mode: 'serial' });

test.beforeAll(async () => {
  endpoint = await startEndpoint();
  plumbline = await startConsole({
    PLUMBLINE_COMPUTE_ENDPOINT: endpoint.url,
    PLUMBLINE_WEBHOOK_ALLOW: '127.0.0.1',
  });
  root = await firstAdministrator(plumbline);
});

test.afterAll(() => Promise.all([plumbline?.remove(), endpoint?.stop()]));

test.beforeEach(({ page }) => signInAs(page, root));

/** With PLUMBLINE_E2E_PICTURES set to a folder, each page is also saved there, light and dark, to be looked at. */
async function expectToFit(page, name) {
  const folder = process.env.PLUMBLINE_E2E_PICTURES;
  await expect(page.getByRole('heading').first()).toBeVisible();
  for (const width of [1440, 390]) {
    await page.setViewportSize({ width, height: 900 });
    const widthOfPage = () => page.evaluate(() => document.documentElement.scrollWidth);
    await expect.configure({ soft: true, timeout: 3_000 }).poll(widthOfPage, { message: name }).toBe(width);
    expect.soft(await offScreen(page), name).toEqual([]);
    for (const colorScheme of folder ? ['light', 'dark'] : []) {
      await page.emulateMedia({ colorScheme });
      const path = `${folder}/${name.replaceAll(/\W+/g, '-')}-${width}-${colorScheme}.png`;
      await page.screenshot({ path, fullPage: true, animations: 'disabled' });
    }
  }
}

async function expectEachToFit(page, state, addresses) {
  for (const [name, address] of sampled(Object.entries(addresses), 4)) {
    await page.goto(new URL(address, plumbline.url).href);
    await expectToFit(page, `${state} ${name}`);
  }
}

const propose = async (document) => (await root.api(`POST /projects/${projectId}/changes`, { document })).id;

test('a console with nothing in it fits a phone and a desk', async ({ page }) => {
  await expectEachToFit(page, 'empty', addressesOf([...LISTS, ...OTHERS]));
  await signInAs(page, await colleague(root, 'newcomer', {}));
  await expectEachToFit(page, 'no project', addressesOf([...LISTS, 'load-balancers/new']));
  const invited = { name: longName('g'), email: 'guest@example.com', role: 'member' };
  await page.context().clearCookies();
  await expectEachToFit(page, 'signed out', {
    home: '/',
    invitation: (await root.api('POST /people', invited)).url,
  });
});

test('a slow page shows that it is coming', async ({ page }) => {
  await page.goto(`${plumbline.url}/load-balancers`, { waitUntil: 'networkidle' });
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(/\/changes\?_rsc/, (route) => released.then(() => route.continue()));
  await page.getByRole('link', { name: 'Changes', exact: true }).click();
  const bar = page.getByRole('progressbar', { name: 'Loading the page' });
  await expect(bar).toBeVisible();
  await expectToFit(page, 'loading');
  release();
  await expect(page.getByRole('heading', { name: 'Changes', level: 1 })).toBeVisible();
  await expect(bar).toBeHidden();
});

test('names of 63 characters fit every page', async ({ page }) => {
  test.slow();
  const name = longName('a');
  projectId = await addProject(root, 0);
  await colleague(root, longName('p'), { [projectId]: 'viewer' });
  const applied = await propose(site(name));
  await root.api(`POST /changes/${applied}/apply`);
  await untilChange(root, applied, 'applied');
  await endpoint.patch(inProject('backendServices', name), { timeoutSec: 5, description: longName('d') });
  await endpoint.create(site(longName('unknown')));
  await root.api('POST /scans', { projectId });
  const waiting = await propose(site(longName('b')));
  const { items } = await root.api(`GET /load-balancers?projectId=${projectId}`);
  const { id, drift } = items.find((one) => one.name === name);
  expect(drift.state).toBe('drifted');
  const own = `/load-balancers/${id}`;

  await expectEachToFit(page, 'long', {
    ...addressesOf([...LISTS, 'people', 'audit']),
    project: `/projects/${projectId}`,
    applied: `/changes/${applied}`,
    waiting: `/changes/${waiting}`,
    shared: (await root.api(`POST /changes/${waiting}/share-links`)).url,
    export: `${own}/export`,
    migrate: `${own}/migrate`,
    ...Object.fromEntries(
      ['history', 'configuration', 'settings', 'compare'].map((tab) => [tab, `${own}?tab=${tab}`]),
    ),
    overview: own,
  });
  await page.goto(plumbline.url + own);
  await press(page, 'Edit');
  for (const section of ['Frontends', 'Routing', 'Backends', 'YAML']) {
    await openSection(page, section);
    await expectToFit(page, `long ${section}`);
  }
});

test('a failed apply and a failed scan say what went wrong, and fit', async ({ page }) => {
  const failed = await propose(site(longName('f')));
  await endpoint.control('POST', 'faults', { kind: 'failed-operation', path: 'urlMaps', count: 1 });
  await root.api(`POST /changes/${failed}/apply`);
  await untilChange(root, failed, 'failed');
  await page.goto(`${plumbline.url}/drift`);
  await expect(page.getByRole('heading', { name: 'Last 30 days' })).toBeVisible();
  await expect(page.getByText('Scans that need attention')).toBeHidden();
  await endpoint.control('POST', 'faults', { kind: 'missing-permission', path: 'backendServices' });
  await root.api('POST /scans', { projectId });
  await page.goto(`${plumbline.url}/drift`);
  await expect(page.getByText('compute.backendServices.list').first()).toBeVisible();
  const scans = page.getByRole('region', { name: 'Scans that need attention' });
  await expect(scans.getByRole('listitem')).toHaveCount(1);

  await expectEachToFit(page, 'failed', {
    ...addressesOf(['load-balancers', 'changes', 'drift', 'projects', 'operations', 'share/none']),
    project: `/projects/${projectId}`,
    change: `/changes/${failed}`,
  });
});

test('a Shared VPC’s subnet is offered, and the review names what could not be read', async ({ page }) => {
  const [network, subnet] = ['global/networks/shared', 'regions/us-central1/subnetworks/apps'].map(
    (path) => `projects/net-host/${path}`,
  );
  await endpoint.control('DELETE', 'faults');
  const resources = [
    { selfLink: network, name: 'shared', autoCreateSubnetworks: false },
    { selfLink: subnet, name: 'apps', network, ipCidrRange: '10.1.0.0/20' },
  ];
  await endpoint.create({ resources });
  await endpoint.control('POST', 'project', { project: 'tenant', xpnHost: 'net-host' });
  await endpoint.control('POST', 'faults', {
    kind: 'only-network-user',
    project: 'net-host',
    subnets: ['apps'],
  });
  await endpoint.control('POST', 'faults', { kind: 'unreachable', scope: 'zones/us-central1-a' });
  const id = await addProject(root, 0, 'tenant');

  await page.goto(`${plumbline.url}/load-balancers/new?project=${id}`);
  await press(page, 'Show all 14 types');
  await page.getByRole('radio', { name: 'Regional internal Application', exact: true }).check();
  await fillIn(page, { Name: 'inside', Region: 'us-central1', Subnet: 'apps (net-host)' });
  await expectToFit(page, 'shared form');
  await press(page, 'Create draft');
  await expect(page.getByRole('heading', { name: 'inside', level: 1 })).toBeVisible();
  await expectToFit(page, 'shared editor');

  await page.setViewportSize({ width: 1440, height: 900 });
  await proposeDraft(page);
  await expect(page.getByText('Not checked: whether network shared has an active')).toBeVisible();
  await expect(page.getByText('in zone us-central1-a of project tenant')).toBeVisible();
  await expectToFit(page, 'shared review');
});

test(
  'a malformed address gets a 400 that says so, from a page and from the API',
  { tag: '@full' },
  async () => {
    for (const bad of ['a%00b', '%E0%A4%A', '%zz', '%ff'])
      for (const section of ['changes', 'load-balancers', 'drafts', 'share', 'invitation', 'api/v1/changes'])
        expect(await root.request(`/${section}/${bad}`), `${section}/${bad}`).toMatchObject({
          status: 400,
          text: expect.stringContaining(
            section.startsWith('api') ? 'path.id' : 'path of this address is malformed',
          ),
        });
    expect((await root.request('/drift?show=history&before=%00')).status).toBe(400);
    for (const address of ['/drift?q=%ff', '/api/v1/changes?search=%ff', '/api/v1/changes?search=caf%E9'])
      expect(await root.request(address), address).toMatchObject({
        status: 400,
        text: expect.stringContaining('query of this address is malformed'),
      });
    expect((await root.request('/api/v1/changes?search=caf%C3%A9%EF%BF%BD')).status).toBe(200);
    expect((await root.request('/drift?q=100%')).status).toBe(200);
  },
);

test(
  'on a phone, each rare action is in a menu, and works from there',
  { tag: '@full' },
  async ({ page }) => {
    const id = await addProject(root, 1, 'short-lived');
    const inIt = `/projects/${id}`;
    await root.api(`POST ${inIt}/channels`, { name: 'Pager', kind: 'webhook', url: endpoint.url });
    const group = await root.api(`POST ${inIt}/groups`, { name: 'Security', members: [] });
    await root.api(`POST ${inIt}/team-rules`, {
      kind: 'approval',
      risks: ['cannot-restore'],
      groupId: group.id,
    });
    await colleague(root, 'forgetful', {});
    const document = JSON.parse(JSON.stringify(site('unwanted')).replaceAll(PROJECT, 'short-lived'));
    const change = await root.api(`POST ${inIt}/changes`, { document });
    const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')];
    async function open(address, item, row?) {
      await page.goto(plumbline.url + address);
      await expectToFit(page, `menu ${address}`);
      await chooseFromMenu(page, item, row);
    }

    for (const [address, row] of [
      ['/notifications', main.getByRole('row', { name: /Pager/ })],
      ['/team-rules', main.getByRole('region', { name: 'Rules' }).getByRole('listitem')],
      ['/team-rules', main.getByRole('region', { name: 'Groups' }).getByRole('listitem')],
    ]) {
      await open(address, 'Delete…', row);
      await press(dialog, 'Delete');
      await expect(dialog).toBeHidden();
      await expect(row).toHaveCount(0);
    }

    await open('/people', 'Reset sign-in…', main.getByRole('row', { name: /forgetful/ }));
    await press(dialog, 'Reset');
    await expect(dialog.getByLabel('Sign-in link')).toHaveValue(/\/invitation\//);

    await open(`/changes/${change.id}`, 'Withdraw…');
    await press(dialog, 'Withdraw');
    await untilChange(root, change.id, 'withdrawn');

    await open(inIt, 'Remove from Plumbline…');
    await dialog.getByLabel('Type short-lived to confirm').fill('short-lived');
    await press(dialog, 'Remove');
    await expect(dialog).toBeHidden();
    expect(await root.api(`GET ${inIt}`)).toHaveProperty('removedAt', expect.any(String));
  },
);
