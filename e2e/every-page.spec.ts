import fs from 'node:fs';
import { parse } from 'csv-parse/sync';
import { sampled } from '../test/depth.js';
import { edit, field, openLoadBalancer, openSection } from './editor-steps';
import { confirm, expect, expectAccessible, expectAccessibleAnywhere, press, test } from './fixtures';

test.use({ settings: { PLUMBLINE_SANDBOX_OPERATION_MS: '20', PLUMBLINE_SANDBOX_STORY: 'true' } });

const WAITING = /^Send 10%/;

test('every page fits a phone and a desk, and passes axe in the light and in the dark', async ({
  author: page,
}) => {
  test.slow();
  const addressOf = async (list, name) => {
    await page.goto(list);
    return page.getByRole('link', { name, exact: true }).first().getAttribute('href');
  };
  const [shop, blog] = [
    await addressOf('/load-balancers', 'shop'),
    await addressOf('/load-balancers', 'blog'),
  ];
  const project = await addressOf('/projects', 'plumbline-sandbox');
  const addresses = [
    ...['', '/new', '/import'].map((rest) => `/load-balancers${rest}`),
    ...[
      '',
      '?tab=failures',
      '?tab=history',
      '?tab=configuration',
      '?tab=settings',
      '?tab=compare',
      '/export',
      '/rollout',
    ].map((rest) => shop + rest),
    ...[`${blog}/migrate`, '/changes', await addressOf('/changes', WAITING), '/drift', '/drift?show=history'],
    await addressOf('/changes', /^Roll out billing-v2/),
    await addressOf('/changes', 'Scale telemetry down for the weekend'),
    ...[
      '/policies',
      await addressOf('/policies', 'edge-protection'),
      '/projects',
      project,
      `${project}?show=settings`,
      '/certificates',
      '/certificates?show=maps',
      '/notifications',
      '/team-rules',
      '/windows',
      '/tokens',
      '/audit',
      '/audit/report',
      '/findings',
      '/on-call',
      '/on-call/drain?place=us-central1',
      '/account',
      '/nothing-here',
    ],
  ];
  await edit(page, 'shop');
  for (const section of ['Frontends', 'Routing', 'Backends', 'YAML']) {
    await openSection(page, section);
    addresses.push(page.url());
  }

  for (const [index, address] of sampled([...addresses.entries()], 8))
    await test.step(address, async () => {
      await page.goto(address, { waitUntil: 'networkidle' });
      await expect(page.getByRole('heading').first()).toBeVisible();
      await expectAccessibleAnywhere(page, String(index));
    });
});

test(
  'a change is made, reviewed and applied by keyboard alone',
  { tag: '@full' },
  async ({ author, reviewer }) => {
    /** Tabs until the control has the focus, and presses Enter. */
    async function activate(page, control, key = 'Enter') {
      await expect(control).toBeVisible();
      await page.waitForLoadState('networkidle');
      for (
        let count = 0;
        !(await control.evaluate((element) => element === document.activeElement));
        count++
      ) {
        expect(count, 'Tab never reaches it').toBeLessThan(150);
        await page.keyboard.press('Tab');
      }
      await page.keyboard.press(key);
    }
    const button = (within, name) => within.getByRole('button', { name, exact: true });
    async function find(page, text, option) {
      await page.waitForLoadState('networkidle');
      await page.keyboard.press('Control+k');
      await expect(page.getByRole('dialog').getByRole('combobox')).toBeFocused();
      await page.keyboard.type(text);
      await expect(page.getByRole('dialog').getByRole('option', { selected: true })).toContainText(option);
      await expectAccessible(page);
      await page.keyboard.press('Enter');
    }

    await find(author, '10.10.0.20', 'billing');
    await activate(author, button(author, 'Edit'));
    await activate(
      author,
      author.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name: 'Backends' }),
    );
    await activate(author, field(author, 'Timeout').first(), 'Control+a');
    await author.keyboard.type('2m');
    await activate(author, button(author, 'Propose'));
    await activate(author, field(author, 'Title'), 'Control+a');
    await author.keyboard.type('Patience for invoices');
    await activate(author, button(author, 'Propose change'));
    await author.waitForURL(/\/changes\//);

    await find(reviewer, 'invoices', 'Patience for invoices');
    for (const name of ['Approve', 'Apply']) {
      await activate(reviewer, button(reviewer.getByRole('main'), name));
      await activate(reviewer, button(reviewer.getByRole('dialog'), name));
      await expect(reviewer.getByRole('dialog')).toBeHidden();
    }
    await expect(reviewer.getByText('Applied and read back')).toBeVisible();
  },
);

test(
  'an auditor gets every change to one load balancer, with who approved it',
  { tag: '@full' },
  async ({ author: page }) => {
    await page.goto('/changes');
    await page.getByRole('link', { name: WAITING }).click();
    await confirm(page, 'Approve');
    await confirm(page, 'Apply');
    await expect(page.getByText('Applied and read back')).toBeVisible();

    await openLoadBalancer(page, 'api');
    await page.getByRole('link', { name: 'History', exact: true }).click();
    await press(page, 'Export history');
    await expectAccessible(page);
    async function rowsOf(range) {
      await press(page.getByRole('dialog'), range);
      const download = page.waitForEvent('download');
      await press(page.getByRole('dialog'), 'Download');
      return parse(fs.readFileSync(await (await download).path()), { bom: true, columns: true });
    }
    const all = await rowsOf('All time');
    expect(all.filter(({ loadBalancer }) => loadBalancer !== 'api')).toEqual([]);
    expect(all).toContainEqual(
      expect.objectContaining({ path: 'compressionMode', by: 'releases@sample.example' }),
    );
    const change = all.findLast(({ summary }) => WAITING.test(summary));
    expect(change).toMatchObject({ source: 'change', by: 'Sandbox reviewer', approvedBy: 'Sandbox author' });

    const [year, month] = change.at.split('-').map(Number);
    async function lastMonthSeenFrom(monthsLater) {
      await page.clock.setFixedTime(Date.UTC(year, month - 1 + monthsLater, 15));
      return rowsOf('Last month');
    }
    expect(await lastMonthSeenFrom(0)).not.toContainEqual(change);
    expect(await lastMonthSeenFrom(1)).toEqual(all.filter(({ at }) => at.startsWith(change.at.slice(0, 7))));
    expect(await lastMonthSeenFrom(2)).toEqual([]);
    await page.clock.setSystemTime(Date.now());
  },
);

test(
  'a published review has no Apply, and says what became of it',
  { tag: '@full' },
  async ({ author: page, plumbline }) => {
    const title = 'Scale telemetry down for the weekend';
    await page.goto('/changes');
    await page.getByRole('link', { name: title }).click();
    await expect(page.getByText('Terraform applies this, not Plumbline')).toBeVisible();
    await expect(page.getByRole('main').getByRole('button', { name: /Approve|Apply/ })).toHaveCount(0);
    const review = page.url();

    const service = 'projects/plumbline-sandbox/global/backendServices/telemetry';
    const [backend] = (await plumbline.cloud.get(service)).backends;
    await plumbline.cloud.patch(service, {
      backends: [{ ...backend, capacityScaler: 0.4 }],
      sessionAffinity: 'CLIENT_IP',
    });
    await expect(async () => {
      await page.goto(review);
      await expect(page.getByRole('region', { name: 'Where it differs from version 1' })).toBeVisible({
        timeout: 1000,
      });
    }).toPass({ timeout: 45_000 });

    await page.getByRole('region', { name: 'Terraform' }).getByRole('link', { name: 'telemetry' }).click();
    await page.getByRole('main').getByRole('link', { name: 'History', exact: true }).click();
    await expect(
      page.getByRole('list', { name: 'History' }).getByRole('link', { name: title }).first(),
    ).toBeVisible();
  },
);

test('the sandbox can be reset', { tag: '@full' }, async ({ author: page }) => {
  await press(page, 'Reset…');
  await press(page.getByRole('dialog'), 'Reset');
  // It tells the whole story again.
  await expect(page.getByRole('dialog')).toBeHidden({ timeout: 150_000 });
  await expect(page.getByRole('navigation', { name: 'Console' })).toContainText(
    /Changes\s*1 waiting for you\s*Drift\s*2 open/,
  );
  await page.goto('/changes');
  await expect(page.getByRole('link', { name: WAITING })).toHaveCount(1);
  await expect(page.getByText('Patience for invoices')).toHaveCount(0);
});
