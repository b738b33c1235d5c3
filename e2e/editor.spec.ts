import {
  create,
  createDraft,
  editYaml,
  edit,
  expectBlocked,
  expectSaved,
  field,
  findSetting,
  openSection,
  problems,
  propose,
  yamlOf,
} from './editor-steps';
import { changeUrlOf, confirm, expect, expectAccessible, press, test } from './fixtures';

const start = (page, name) => createDraft(page, { blueprint: 'Plain HTTP', name, backends: ['pods-us'] });

test('the chooser explains its answer', async ({ author: page }) => {
  await page.goto('/load-balancers/new');
  await press(page, 'Help me choose');
  await field(page, 'What is the traffic?').selectOption('Other TCP or UDP');
  await field(page, 'Do you need UDP, or the client’s IP address?').selectOption('Yes');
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

  const typed = 'timeoutSec: 45\n    newerThanUs: true\n    enableCdn: true';
  await editYaml(page, (text) => text.replace('timeoutSec: 120', typed));
  await page.getByRole('textbox', { name: 'YAML' }).press('ControlOrMeta+Home');
  await expect(page.locator('.cm-lintRange-warning')).toHaveText(['newerThanUs', 'enableCdn']);
  await expectAccessible(page);
  await press(problems(page), 'Rename to enableCDN');
  await openSection(page, 'Backends');
  await expect(field(page, 'Timeout')).toHaveValue('45s');
  await expect(field(page, 'Cloud CDN')).toBeChecked();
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
  await create(other, 'service', {});
  await expect(other.getByRole('heading', { name: 'saved-2' })).toBeVisible();
  await expectSaved(other);
  await field(page, 'Timeout').fill('13');
  await expect(page.getByRole('alert').filter({ hasText: 'changed somewhere else' })).toBeVisible();

  await confirm(other, 'Discard draft', 'Discard');
  await expect(other.getByRole('heading', { name: 'Load balancers' })).toBeVisible();
});

test('an edit says what it was, is listed, and can be undone', async ({ author: page }) => {
  await edit(page, 'shop');
  await findSetting(page, 'service shop-web timeoutSec');
  await expect(field(page, 'Timeout')).toBeFocused();
  await field(page, 'Timeout').fill('90s');
  await expect(page.getByText('Was 30s.')).toBeVisible();

  await press(page, 'YAML beside the form');
  await expect(page.getByRole('textbox', { name: 'YAML' })).toContainText('timeoutSec: 90');
  await openSection(page, 'Edits');
  const edits = page.getByRole('region', { name: 'Your edits' });
  await expect(edits).toContainText(/Timeout.*30s.*90s/);
  await press(page, 'Undo');
  await expect(edits).toContainText('No edits yet');
  await press(page, 'Redo');
  await expect(edits).toContainText('90s');
  await confirm(page, 'Discard draft', 'Discard');
  await expect(page.getByRole('link', { name: 'Overview' })).toBeVisible();
});

test('an administrator overrides a named rule, and the reviewer sees why', async ({ author: page }) => {
  await start(page, 'overridden');
  await editYaml(page, (text) =>
    text.replace('    protocol: HTTP\n', '$&    circuitBreakers: { maxRequests: 10 }\n'),
  );
  await expectBlocked(page);
  await press(page, 'Override…');
  await page.getByLabel(/^Reason to override/).fill('Google announced this last week');
  await press(page, 'Propose change');
  await changeUrlOf(page);
  await expect(page.getByRole('main')).toContainText('Google announced this last week');
});
