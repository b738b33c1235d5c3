import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { startConsole } from './running-console';

export { expect };

/** Opens the sandbox in a browser of its own, and fails the test on any error in a page's scripts. */
const sandboxPage = (button) =>
  async function ({ browser, baseURL }, provide) {
    const context = await browser.newContext({ baseURL, viewport: { width: 1440, height: 1000 } });
    const errors = [];
    context.on('weberror', (event) => errors.push(event.error().message));
    const page = await context.newPage();
    await page.goto('/');
    await press(page, button);
    await page.waitForURL('/load-balancers');
    await provide(page);
    await context.close();
    expect(errors).toEqual([]);
  };

export const test = base.extend({
  /** The environment of the console that the tests in a file share. */
  settings: [{ PLUMBLINE_SANDBOX_OPERATION_MS: '100' }, { scope: 'worker', option: true }],
  consoles: [
    async ({ settings }, provide) => {
      let current;
      await provide(async (file) => {
        if (current?.file !== file) {
          await current?.running.remove();
          current = { file, running: await startConsole(settings) };
        }
        return current.running;
      });
      await current?.running.remove();
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  /** Each file has a console of its own, so that nothing depends on which files ran before. */
  plumbline: async ({ consoles }, provide, { file }) =>
    // For work on a screen, the tests can use a console that is running already.
    provide(process.env.PLUMBLINE_E2E_URL ? { url: process.env.PLUMBLINE_E2E_URL } : await consoles(file)),
  baseURL: ({ plumbline }, provide) => provide(plumbline.url),
  author: sandboxPage('Open the sandbox'),
  reviewer: sandboxPage('As the reviewer'),
});

/** Clicks a button once React has taken it over: a click on the server's markup alone does nothing. */
export async function press(within, name) {
  const button = within.getByRole('button', { name, exact: true });
  await expect
    .poll(() =>
      button.evaluate((element) => Object.keys(element).some((key) => key.startsWith('__reactProps'))),
    )
    .toBe(true);
  await button.click();
}

/** Presses a button that asks first, and then the button that answers. */
export async function confirm(page, name, answer = name) {
  await press(page, name);
  await press(page.getByRole('dialog'), answer);
  await expect(page.getByRole('dialog')).toBeHidden();
}

export async function approveAndStart(reviewer, changeUrl) {
  await reviewer.goto(changeUrl);
  await confirm(reviewer, 'Approve');
  await press(reviewer, 'Apply');
  const dialog = reviewer.getByRole('dialog');
  await expect(dialog).toBeVisible();
  // Where traffic stops, the load balancer's name has to be typed.
  for (const box of await dialog.locator('[data-confirm]').all())
    await box.fill(await box.getAttribute('data-confirm'));
  await press(dialog, 'Apply');
}

export const expectApplied = (page) =>
  expect(page.getByText('Applied and read back')).toBeVisible({ timeout: 90_000 });

export async function approveAndApply(reviewer, changeUrl) {
  await approveAndStart(reviewer, changeUrl);
  await expectApplied(reviewer);
}

/** The address of the change that the page is on its way to. */
export async function changeUrlOf(page) {
  await page.waitForURL(/\/changes\/[\w-]+$/);
  return page.url();
}

export async function expectAccessible(page) {
  // Halfway from one colour to another, a button has the contrast of neither.
  await page.waitForFunction(() => !document.getAnimations().some((one) => one instanceof CSSTransition));
  const { violations } = await new AxeBuilder({ page })
    // Describing what passes takes longer than the checks, and there are no frames to visit.
    .options({ resultTypes: ['violations'] })
    .setLegacyMode()
    .withTags(['wcag2a', 'wcag2aa', 'wcag21aa', 'wcag22aa'])
    .analyze();
  expect(violations.map(({ id, nodes }) => ({ id, at: nodes.map(({ html }) => html) }))).toEqual([]);
}

/** On a phone in the dark, and then on a desk in the light, which is how it leaves the page. */
export async function expectAccessibleAnywhere(page) {
  for (const [width, colorScheme] of [
    [390, 'dark'],
    [1440, 'light'],
  ]) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await expectAccessible(page);
  }
}
