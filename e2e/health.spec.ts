import { expect, expectAccessibleAnywhere, press, test } from './fixtures';

test.use({ settings: { PLUMBLINE_SANDBOX_STORY: 'true', PLUMBLINE_HEALTH_REQUESTS: '60' } });

const SHOP_WEB = 'projects/plumbline-sandbox/global/backendServices/shop-web';
const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

test(
  'from a service that is down to the reason, by way of its charts',
  { tag: '@full' },
  async ({ author: page, plumbline }) => {
    test.slow();
    const rows = page.getByRole('table', { name: 'Load balancers' }).getByRole('row');
    await expect(async () => {
      await page.reload();
      await expect(rows.filter({ hasText: 'billing' })).toContainText('Probes pass', { timeout: 1000 });
    }).toPass();

    const { control } = plumbline.cloud;
    await control('traffic', {
      target: SHOP_WEB,
      errorRate: 0.3,
      statusDetails: 'backend_timeout',
      at: minutesAgo(20),
    });
    await page.getByRole('link', { name: 'shop', exact: true }).click();
    const health = page.getByRole('region', { name: 'Health' });
    await expect(health.getByRole('listitem').first()).toContainText(
      /Requests fail.*shop-web.*requests failed in 5 minutes.*endpoints are healthy/,
    );
    await control('health', { target: SHOP_WEB, state: 'UNHEALTHY' });
    await press(health, 'Check now');
    await expect(health.getByRole('listitem').first()).toContainText(/Down.*shop-web.*Not healthy in shop-/);
    await expect(health.getByRole('listitem').last()).toContainText(
      /shop-checkout.*requests failed in 5 minutes/,
    );
    await expect(page.getByRole('region', { name: 'Protection' })).toContainText('TLS 1.0 and later');

    const traffic = page.getByRole('region', { name: 'Traffic' });
    await expect(traffic).toContainText('Simulated');
    const errors = traffic.getByRole('slider', { name: 'Errors (5xx) over time' });
    await errors.focus();
    await expect(errors).toHaveAttribute('aria-valuetext', /shop-web [23]\d(\.\d)?%/);
    await page.keyboard.press('Home');
    await expect(errors).toHaveAttribute('aria-valuetext', /shop-web 0(\.\d+)?%/);
    await expectAccessibleAnywhere(page, 'overview');

    await traffic.getByRole('link', { name: '6h' }).click();
    await traffic.getByRole('link', { name: /shop-checkout was changed/ }).waitFor();
    await expectAccessibleAnywhere(page, 'six-hours');
    await traffic.getByRole('link', { name: 'shop-checkout', exact: true }).click();
    await expect(page).toHaveURL(/range=6h&service=shop-checkout/);
    await page.reload();
    await expect(traffic.getByRole('rowheader')).toHaveText(['shop-checkout']);
    await page.goBack();
    await expect(traffic.getByRole('rowheader')).toHaveCount(4);

    await health.getByRole('link', { name: 'Why is it failing?' }).click();
    await expect(page.getByRole('list', { name: 'Failures' })).toContainText(
      /within the timeout.*timeoutSec: 30/,
    );
    await expectAccessibleAnywhere(page, 'failures');

    await page.goto('/load-balancers');
    await expect(rows.nth(1)).toContainText(/shop.*1 of 2 services down/);
    await expectAccessibleAnywhere(page, 'list');
    await page.getByRole('link', { name: 'Sort by name' }).click();
    await expect(rows.nth(1)).toContainText('api');
    await page.getByRole('link', { name: 'By project', exact: true }).click();
    await expect(page).toHaveURL(/sort=name&group=project/);
    await page.getByRole('link', { name: 'Down 1' }).click();
    await expect(rows).toHaveText([/Name/, /plumbline-sandbox/, /shop/]);
  },
);
