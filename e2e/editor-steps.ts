import { changeUrlOf, chooseFromMenu, expect, press } from './fixtures';

/** The control of a form's field, by the words on its label. */
export const field = (within, label) => within.getByLabel(label, { exact: true });

export const problems = (page) => page.getByRole('region', { name: 'Problems' });

/** Fills in "New load balancer" and waits for the editor. `type` and `blueprint` are the words on their cards. */
export async function createDraft(
  page,
  { type = 'Global external Application', blueprint, name, values = {}, backends = [], standby = [] },
) {
  await page.goto('/load-balancers/new');
  await press(page, 'Show all 14 types');
  await page.getByRole('radio', { name: type, exact: true }).check();
  if (blueprint) await page.getByRole('radio', { name: blueprint, exact: true }).check();
  await field(page, 'Name').fill(name);
  await fillIn(page, values);
  await pickBackends(page, backends);
  await pickBackends(page, standby, 'Failover backends');
  await press(page, 'Create draft');
  await expect(page.getByRole('heading', { name, level: 1 })).toBeVisible({ timeout: 30_000 });
}

export async function openSection(page, name) {
  const tab = page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name });
  await tab.click();
  await expect(tab).toHaveAttribute('aria-current', 'page');
}

/** Opens a fold of the form, and gives what is inside it. */
export async function unfold(within, name) {
  const fold = within.getByRole('group', { name, exact: true }).last();
  const toggle = fold.getByRole('button').first();
  if ((await toggle.getAttribute('aria-expanded')) === 'false') await toggle.click();
  return fold;
}

/** The YAML editor draws only the lines in view, so its text is copied and pasted, as a person would. */
async function selectYaml(page) {
  await openSection(page, 'YAML');
  const box = page.getByRole('textbox', { name: 'YAML' });
  await expect(box).not.toBeEmpty();
  await box.press('ControlOrMeta+a');
  return box;
}

const throughClipboard = (box, type, text = '') =>
  box.evaluate(
    (element, event) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', event.text);
      element.dispatchEvent(
        new ClipboardEvent(event.type, { clipboardData, bubbles: true, cancelable: true }),
      );
      return clipboardData.getData('text/plain');
    },
    { type, text },
  );

export const yamlOf = async (page) => throughClipboard(await selectYaml(page), 'copy');

export async function editYaml(page, change) {
  const box = await selectYaml(page);
  await throughClipboard(box, 'paste', change(await throughClipboard(box, 'copy')));
  await box.blur();
}

/** Fills in a form by its labels: a choice by its words, a switch or a box by true or false. */
export async function fillIn(within, values) {
  for (const [label, value] of Object.entries(values)) {
    const control = field(within, label);
    if (typeof value === 'boolean') await control.setChecked(value);
    else if (await control.evaluate(({ tagName }) => tagName === 'SELECT'))
      await control.selectOption({ label: value });
    else await control.fill(value);
  }
}

export async function pickBackends(within, names, label = 'Backends') {
  const group = within.getByRole('group', { name: label, exact: true });
  for (const name of names) await group.getByRole('checkbox', { name: new RegExp(`^${name} `) }).check();
}

/** Answers the dialog that makes a resource, such as "New service". */
export async function create(page, noun, values, backends = []) {
  const dialog = page.getByRole('dialog', { name: `New ${noun}` });
  await fillIn(dialog, values);
  await pickBackends(dialog, backends);
  await dialog.getByRole('button', { name: /^Add / }).click();
  await expect(dialog).toBeHidden();
}

/** Starts a draft from a load balancer's own page. */
export async function edit(page, name) {
  await openLoadBalancer(page, name);
  await press(page, 'Edit');
  await expect(page.getByRole('navigation', { name: 'Sections' })).toBeVisible();
}

export async function openLoadBalancer(page, name) {
  await page.goto('/load-balancers');
  // A draft may have the same name.
  await page.getByRole('table', { name: 'Load balancers' }).getByRole('link', { name, exact: true }).click();
  await expect(page.getByRole('heading', { name, level: 1 })).toBeVisible();
}

export async function findSetting(page, search) {
  await press(page, 'Find a setting');
  await page.getByRole('combobox', { name: 'Setting' }).fill(search);
  await expect(page.getByRole('option', { selected: true }).and(page.locator('div'))).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
}

export async function changeType(page, type, lookAtPreview = async () => {}) {
  await chooseFromMenu(page, 'Change type…');
  const dialog = page.getByRole('dialog');
  await field(dialog, 'New type').selectOption({ label: type });
  await lookAtPreview(dialog);
  await press(dialog, 'Change type');
}

export const expectSaved = (page) =>
  expect(page.getByRole('status').filter({ hasText: /^\s*Saved$/ })).toBeVisible();

export const expectBlocked = (page) =>
  expect(page.getByRole('button', { name: 'Propose', exact: true })).toHaveAttribute('aria-disabled', 'true');

/** Proposes the open draft, and gives the change's address. */
export async function propose(page, title) {
  await press(page, 'Propose');
  const dialog = page.getByRole('dialog');
  if (title) await field(dialog, 'Title').fill(title);
  await press(dialog, 'Propose change');
  return changeUrlOf(page);
}
