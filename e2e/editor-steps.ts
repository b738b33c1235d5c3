import { changeUrlOf, expect, press } from './fixtures';

/** The control of a form's field, by the words on its label. */
export const field = (within, label) => within.getByLabel(label, { exact: true });

export const problems = (page) => page.getByRole('region', { name: 'Problems' });

/** Fills in "New load balancer" and waits for the editor. `type` and `blueprint` are the words on their cards. */
export async function createDraft(
  page,
  { type = 'Global external Application', blueprint, name, values = {}, backends = [] },
) {
  await page.goto('/load-balancers/new');
  await press(page, 'Show all 14 types');
  await page.getByRole('radio', { name: type, exact: true }).check();
  if (blueprint) await page.getByRole('radio', { name: blueprint, exact: true }).check();
  await field(page, 'Name').fill(name);
  for (const [label, value] of Object.entries(values)) {
    const control = field(page, label);
    if (await control.evaluate(({ tagName }) => tagName === 'SELECT'))
      await control.selectOption({ label: value });
    else await control.fill(value);
  }
  for (const backend of backends)
    await page.getByRole('checkbox', { name: new RegExp(`^${backend} `) }).check();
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

export async function yamlOf(page) {
  await openSection(page, 'YAML');
  return page.getByRole('textbox', { name: 'YAML' }).inputValue();
}

export async function editYaml(page, edit) {
  const text = edit(await yamlOf(page));
  await page.getByRole('textbox', { name: 'YAML' }).fill(text);
}

export async function changeType(page, type, lookAtPreview = async () => {}) {
  await press(page, 'Change type');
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
