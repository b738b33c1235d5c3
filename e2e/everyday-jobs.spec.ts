import {
  create,
  createDraft,
  edit,
  field,
  fillIn,
  openLoadBalancer,
  openSection,
  problems,
  propose,
} from './editor-steps';
import {
  approveAndApply,
  approveAndStart,
  confirm,
  expect,
  expectAccessible,
  expectApplied,
  press,
  test,
} from './fixtures';

/** Asks the load balancer's own page, which shows what Google returned and not what was asked for. */
async function expectLiveRoute(page, name, url, outcome) {
  await openLoadBalancer(page, name);
  const tester = page.getByRole('region', { name: 'Try a request' });
  await expect(async () => {
    await field(tester, 'URL').clear();
    await field(tester, 'URL').fill(url);
    await expect(tester.getByRole('definition').nth(1)).toHaveText(outcome, { timeout: 1000 });
  }).toPass();
}

test('a Cloud Run service goes behind HTTPS, with a redirect, CDN for /static, Cloud Armor and outlier detection', async ({
  author: page,
  reviewer,
}) => {
  await createDraft(page, {
    name: 'gallery',
    values: { Domains: 'gallery.example.com', 'Cloud Run service': 'gallery', Region: 'us-central1' },
  });
  await expect(field(page, 'Redirect HTTP to HTTPS')).toBeChecked();

  await openSection(page, 'Backends');
  await fillIn(page, { 'Cloud Armor policy': 'edge-protection' });
  await press(page.getByRole('group', { name: 'Eject unhealthy endpoints' }), 'Turn on');

  await openSection(page, 'Routing');
  await press(page, 'Add rule');
  await fillIn(page, { Paths: '/static', 'Send to': 'New bucket…' });
  await create(page, 'bucket', { 'Cloud Storage bucket': 'gs://gallery-files' });
  await press(page.getByRole('dialog'), 'Add rule');
  await expect(problems(page)).toContainText('None');

  await approveAndApply(reviewer, await propose(page));
  await expect(reviewer.getByRole('main')).toContainText('outlierDetection');
  await expectLiveRoute(page, 'gallery', 'https://gallery.example.com/static/a.png', 'gallery-static');
  await expect(page.getByRole('group', { name: 'Path of a request' })).toContainText(
    /Redirects to HTTPS.*Cloud Armor.*gallery-files · CDN/,
  );
});

test(
  '5% of /api goes to a new version, then 50%, and then it is undone',
  { tag: '@full' },
  async ({ author: page, reviewer }) => {
    const panel = page.getByRole('dialog', { name: 'Path rule' });
    async function reopenRule() {
      await edit(page, 'api');
      await openSection(page, 'Routing');
      await page.getByRole('list', { name: 'Rules' }).getByRole('button', { name: /\/api/ }).click();
    }
    const expectOrdersAt = (outcome) =>
      expectLiveRoute(page, 'api', 'https://api.example.com/api/orders', outcome);
    async function applyAndExpect(outcome) {
      await press(panel, 'Done');
      await approveAndApply(reviewer, await propose(page));
      await expectOrdersAt(outcome);
    }

    await edit(page, 'api');
    await openSection(page, 'Routing');
    await press(page, 'Add rule');
    await field(page, 'Paths').fill('/api');
    await page.getByRole('dialog').getByRole('radio', { name: 'Split traffic' }).click();
    await press(page.getByRole('dialog'), 'Add rule');
    await fillIn(panel, { 'Add a service to the split': 'New service…' });
    await create(page, 'service', { Name: 'api-v2', 'Cloud Run service': 'api-v2', Region: 'us-central1' });
    await field(panel, 'Share of api-v2').fill('5');
    await expectAccessible(page);
    await applyAndExpect('api 95%, api-v2 5%');

    await reopenRule();
    await field(panel, 'Share of api-v2').fill('50%');
    await applyAndExpect('api 50%, api-v2 50%');

    await confirm(reviewer, 'Undo', 'Propose the undo');
    await expect(reviewer.getByRole('heading', { name: /^Undo/, level: 1 })).toBeVisible();
    await approveAndApply(page, reviewer.url());
    await expectOrdersAt('api 95%, api-v2 5%');

    await reopenRule();
    await panel.getByRole('radio', { name: 'One backend' }).click();
    await applyAndExpect('api');
  },
);

test(
  'a domain joins a managed certificate, and the old one serves until the new one is issued',
  { tag: '@full' },
  async ({ author: page, reviewer, plumbline: { cloud } }) => {
    const served = async () =>
      (await cloud.get('projects/plumbline-sandbox/global/targetHttpsProxies/blog')).sslCertificates;
    const [old] = await served();
    await cloud.control('timing', { certificateTimeMs: 3_600_000 });
    await edit(page, 'blog');
    await field(page, 'Domains').fill('blog.example.com, news.example.com');
    await expect(page.getByText('the plan replaces the certificate')).toBeVisible();
    await approveAndStart(reviewer, await propose(page));
    await expect(reviewer.getByRole('main')).toContainText('It is waiting for a certificate');
    expect(await served()).toEqual([old, expect.any(String)]);
    const [, certificate] = await served();
    const domainStatus = { 'news.example.com': 'FAILED_NOT_VISIBLE' };
    await cloud.control('certificate', { certificate, status: 'PROVISIONING', domainStatus });
    const record = /news\.example\.com\. A \d+\./;
    await expect(reviewer.getByRole('main')).toContainText(record);
    await openLoadBalancer(page, 'blog');
    await expect(page.getByRole('main')).toContainText(record);
    await cloud.control('certificate', { certificate, status: 'ACTIVE' });
    await expectApplied(reviewer);
    expect(await served()).toEqual([certificate]);
    await expect(reviewer.getByRole('main')).toContainText(/Waits.*certificate/);
    await expect(reviewer.getByRole('main')).not.toContainText(
      /interrupts? traffic|traffic (is )?interrupted/i,
    );

    await openLoadBalancer(page, 'blog');
    const certificates = page.getByRole('table', { name: 'Domains' }).locator('tbody tr');
    await expect(certificates).toHaveText([/blog\.example\.com.*Active/, /news\.example\.com.*Active/]);
  },
);

test(
  'an internal TCP load balancer gets a standby group',
  { tag: '@full' },
  async ({ author: page, reviewer }) => {
    await createDraft(page, {
      type: 'Internal passthrough Network',
      blueprint: 'TCP service with failover',
      name: 'database',
      values: { Region: 'us-central1', Port: '5432, 6432' },
      backends: ['workers-us'],
      standby: ['gateways-us'],
    });
    await approveAndApply(reviewer, await propose(page));
    await openLoadBalancer(page, 'database');
    await expect(page.getByRole('row', { name: /TCP 5432, 6432/ })).toContainText(/10\.10\./);
    await expect(page.getByRole('row', { name: /gateways-us/ })).toContainText('Failover');
  },
);

test(
  'a regional load balancer is built on the Standard tier',
  { tag: '@full' },
  async ({ author: page, reviewer }) => {
    await createDraft(page, {
      type: 'Regional external Application',
      blueprint: 'Plain HTTP',
      name: 'thrifty',
      values: { Region: 'us-central1', 'Network tier': 'Standard' },
      backends: ['storefront-us'],
    });
    await approveAndApply(reviewer, await propose(page));
    await openLoadBalancer(page, 'thrifty');
    await expect(page.getByRole('row', { name: /HTTP 80/ })).toContainText('Standard');
  },
);
