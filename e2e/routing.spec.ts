import {
  create,
  createDraft,
  editYaml,
  field,
  fillIn,
  openLoadBalancer,
  openSection,
  problems,
  unfold,
} from './editor-steps';
import { expect, expectAccessible, press, test } from './fixtures';

const start = (page, name) => createDraft(page, { blueprint: 'Plain HTTP', name, backends: ['pods-us'] });
const rules = (page) => page.getByRole('list', { name: 'Rules' }).getByRole('button');
const testerOf = (page) => page.getByRole('region', { name: 'Try a request' });

async function expectRouted(page, values, outcome) {
  await fillIn(testerOf(page), values);
  await expect(testerOf(page).getByRole('definition').nth(1)).toHaveText(outcome);
}

async function startWithCheckout(page, name) {
  await start(page, name);
  await openSection(page, 'Routing');
  await press(page, 'Add rule');
  await fillIn(page, { Paths: '/checkout', 'Send to': 'New service…' });
  await create(page, 'service', { Name: `${name}-checkout` }, ['checkout-us']);
  await press(page.getByRole('dialog'), 'Add rule');
}

test('the route tester names the rule that wins, and a saved try guards it', async ({ author: page }) => {
  await startWithCheckout(page, 'routes');
  await expectRouted(page, { URL: 'http://example.com/checkouts' }, 'routes');
  await expectRouted(page, { URL: 'http://example.com/checkout/basket' }, 'routes-checkout');
  await press(testerOf(page), 'Save as a test');
  await expect(testerOf(page)).toContainText('Passes');
  await expectAccessible(page);

  await rules(page).filter({ hasText: '/checkout' }).click();
  await field(page.getByRole('dialog'), 'Paths').fill('/pay, /pay/*');
  await press(page, 'Done');
  await expect(problems(page)).toContainText('The test expects routes-checkout');
  await expect(testerOf(page)).toContainText('Fails');
});

test('a path rule becomes a route rule that matches a header, rewrites and retries', async ({
  author: page,
}) => {
  await startWithCheckout(page, 'matches');
  const panel = page.getByRole('dialog');
  await rules(page).filter({ hasText: '/checkout' }).click();
  await press(panel, 'Convert these hosts’ path rules to route rules');
  await rules(page).filter({ hasText: '/checkout' }).click();
  await press(panel, 'Remove Match 2');
  await press(panel, 'Add a header');
  await fillIn(panel, { 'Header name': 'x-plan', 'Header test': 'starts with', 'Header value': 'beta' });
  await field(await unfold(panel, 'Rewrite the URL'), 'Path prefix').fill('/v2/');
  await fillIn(await unfold(panel, 'Retries'), { '502, 503 or 504': true });
  await expectAccessible(page);
  await press(panel, 'Done');

  await expect(rules(page).nth(1)).toContainText(/header x-plan starts with beta.*rewrite · retries/);
  await expectRouted(page, { URL: 'http://example.com/checkout/pay' }, 'matches');
  await expectRouted(page, { Headers: 'X-Plan: beta-2' }, 'matches-checkout');
  await expect(testerOf(page)).toContainText(/example\.com\/v2\/pay.*502, 503 or 504/);
  await expect(problems(page)).toContainText('None');
});

test('a rule redirects, and a service that nothing reaches any more is named', async ({ author: page }) => {
  await startWithCheckout(page, 'moved');
  const panel = page.getByRole('dialog');
  await rules(page).filter({ hasText: '/checkout' }).click();
  await panel.getByRole('radio', { name: 'Redirect' }).click();
  await fillIn(panel, { Host: 'pay.example.com', Status: '302 Found' });
  await press(panel, 'Done');
  await expectRouted(page, { URL: 'http://example.com/checkout' }, '302 http://pay.example.com/checkout');
  await expect(problems(page)).toContainText('moved-checkout');
});

test('a thousand rules can be searched and opened', async ({ author: page }) => {
  await start(page, 'many');
  const service = 'projects/plumbline-sandbox/global/backendServices/many';
  const pathRules = Array.from({ length: 1000 }, (_, index) => ({ paths: [`/page-${index}/*`], service }));
  const routing = {
    hostRules: [{ hosts: ['*'], pathMatcher: 'all' }],
    pathMatchers: [{ name: 'all', defaultService: service, pathRules }],
  };
  const lines = Object.entries(routing).map(([key, value]) => `    ${key}: ${JSON.stringify(value)}\n`);
  await editYaml(page, (text) => text.replace('    defaultService:', `${lines.join('')}$&`));
  await openSection(page, 'Routing');
  await expect(rules(page).nth(1)).toContainText('/page-0/*');
  expect(await rules(page).count()).toBeLessThan(40);
  await field(page, 'Search rules').fill('page-987');
  await rules(page).filter({ hasText: 'page-987' }).click();
  await expect(field(page.getByRole('dialog'), 'Paths')).toHaveValue('/page-987/*');
});

test('a live load balancer’s page shows its health, and routes a request with no draft', async ({
  author: page,
}) => {
  await openLoadBalancer(page, 'shop');
  await expect(
    page.getByRole('table', { name: 'Backends' }).getByRole('row', { name: /shop-us/ }),
  ).toContainText('3/3 healthy');
  await expectRouted(page, { URL: 'https://shop.example.com/checkout/pay' }, 'shop-checkout');
  await expectAccessible(page);
});
