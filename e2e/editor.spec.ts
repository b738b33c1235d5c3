import {
  createDraft,
  editYaml,
  expectBlocked,
  expectSaved,
  field,
  openSection,
  problems,
  propose,
  yamlOf,
} from './editor-steps';
import { confirm, expect, expectAccessible, press, test } from './fixtures';

const start = (page, name) => createDraft(page, { blueprint: 'Plain HTTP', name, backends: ['pods-us'] });

test('the chooser explains its answer', async ({ author: page }) => {
  await page.goto('/load-balancers/new');
  await press(page, 'Help me choose');
  await field(page, 'What is the traffic?').selectOption('Other TCP or UDP');
  await field(page, 'UDP, or keep the client’s address?').selectOption('Yes');
  await expect(page.getByRole('main').getByRole('status')).toContainText(
    /External passthrough Network.*keeps the client’s address/,
  );
  await expect(page.getByRole('radio', { name: 'UDP service' })).toBeVisible();
  await expectAccessible(page);
});

test('the form and the YAML are one document', async ({ author: page }) => {
  await start(page, 'both-ways');
  await openSection(page, 'Backends');
  await field(page, 'Timeout').fill('2m');
  expect(await yamlOf(page)).toContain('timeoutSec: 120');

  await editYaml(page, (text) => text.replace('timeoutSec: 120', 'timeoutSec: 45\n    newerThanUs: true'));
  await openSection(page, 'Backends');
  await expect(field(page, 'Timeout')).toHaveValue('45s');
  await expect(field(page, 'Unknown field')).toHaveText('true');
  await expectAccessible(page);

  await editYaml(page, (text) => `${text}broken: [}`);
  await expect(page.getByRole('alert').filter({ hasText: /Line \d+, column \d+/ })).toBeVisible();
  await expectBlocked(page);
  await openSection(page, 'Frontends');
  expect(await yamlOf(page)).toContain('broken: [}');
});

test('text that is not a value stays in its box, and blocks the proposal', async ({ author: page }) => {
  await start(page, 'unreadable');
  await openSection(page, 'Backends');
  await field(page, 'Timeout').fill('soon');
  await openSection(page, 'Frontends');
  await expectBlocked(page);
  await problems(page)
    .getByRole('button', { name: /timeoutSec/ })
    .click();
  await expect(field(page, 'Timeout')).toBeFocused();
  await expect(field(page, 'Timeout')).toHaveValue('soon');
  await field(page, 'Timeout').fill('10s');
  await propose(page, 'Wait ten seconds');
  await expect(page.getByRole('heading', { name: 'Wait ten seconds' })).toBeVisible();
});

test('the route tester names the rule that wins, and a saved try guards it', async ({ author: page }) => {
  await start(page, 'routes');
  await openSection(page, 'Backends');
  await press(page, 'Add service');
  await field(page, 'Add a backend').selectOption({ label: 'checkout-us · Cloud Run · us-central1' });
  await openSection(page, 'Routing');
  await press(page, 'Add rule');
  await field(page, 'Paths').fill('/checkout/*');
  await field(page, 'Send to').selectOption({ label: 'routes-2' });
  await press(page.getByRole('dialog'), 'Add rule');

  const tester = page.getByRole('region', { name: 'Try a request' });
  await field(tester, 'URL').fill('http://example.com/checkout');
  await expect(tester.getByRole('definition').last()).toHaveText('routes');
  await field(tester, 'URL').fill('http://example.com/checkout/basket');
  await expect(tester.getByRole('definition').last()).toHaveText('routes-2');
  await press(tester, 'Save as a test');
  await expectAccessible(page);

  await page
    .getByRole('list', { name: 'Rules' })
    .getByRole('button', { name: /checkout/ })
    .click();
  await field(page.getByRole('dialog'), 'Paths').fill('/pay/*');
  await press(page, 'Done');
  await expect(problems(page)).toContainText('The test expects routes-2');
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
  const rows = page.getByRole('list', { name: 'Rules' }).getByRole('button');
  await expect(rows.nth(1)).toContainText('/page-0/*');
  expect(await rows.count()).toBeLessThan(40);
  await field(page, 'Search rules').fill('page-987');
  await rows.filter({ hasText: 'page-987' }).click();
  await expect(field(page.getByRole('dialog'), 'Paths')).toHaveValue('/page-987/*');
});

test('a draft saves itself, survives Back, and notices another window', async ({ author: page }) => {
  await start(page, 'saved');
  await openSection(page, 'Backends');
  await field(page, 'Timeout').fill('12');
  await expectSaved(page);
  await page.getByRole('main').getByRole('link', { name: 'Load balancers' }).click();
  await expect(page.getByRole('heading', { name: 'Load balancers' })).toBeVisible();
  await page.goBack();
  await expect(field(page, 'Timeout')).toHaveValue('12s');

  const other = await page.context().newPage();
  await other.goto(page.url());
  await expect(field(other, 'Timeout')).toHaveValue('12s');
  await press(other, 'Add service');
  await expect(other.getByRole('heading', { name: 'saved-2' })).toBeVisible();
  await expectSaved(other);
  await field(page, 'Timeout').fill('13');
  await expect(page.getByRole('alert').filter({ hasText: 'changed somewhere else' })).toBeVisible();

  await confirm(other, 'Discard draft', 'Discard');
  await expect(other.getByRole('heading', { name: 'Load balancers' })).toBeVisible();
});
