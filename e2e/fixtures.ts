import fs from 'node:fs';
import { test as base, expect } from '@playwright/test';
import { isFull, SEED, shuffled } from '../test/depth.js';
import { startConsole } from './running-console';

export { expect };

const AXE = fs.readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8');
const DESK = { width: 1440, height: 1000 };

async function enterSandbox(browser, baseURL, button) {
  const page = await (await browser.newContext({ baseURL, viewport: DESK })).newPage();
  await page.goto('/');
  await press(page, button);
  await page.waitForURL('/load-balancers');
  return page;
}

/** Undoes what a test may have done to its browser. A page that stayed open would go on refreshing itself. */
async function tidy(page) {
  const context = page.context();
  for (const other of context.pages()) if (other !== page) await other.close();
  await page.unrouteAll();
  await page.goto('/healthz');
  await context.clearPermissions();
  await page.setViewportSize(DESK);
  await page.emulateMedia({ colorScheme: 'light' });
}

/**
 * Somebody's tab on the list of load balancers. The test fails on any error in a page's scripts.
 * A console's tests use the same tab, since a new one has to compile all of the scripts again.
 */
const sandboxPage = (button) =>
  async function ({ browser, baseURL, shared: { pages } }, provide, testInfo) {
    if (pages.has(button)) await pages.get(button).goto('/load-balancers');
    else pages.set(button, await enterSandbox(browser, baseURL, button));
    const page = pages.get(button);
    const errors = [];
    const note = (event) => errors.push(event.error().message);
    page.context().on('weberror', note);
    await provide(page);
    page.context().off('weberror', note);
    expect(errors).toEqual([]);
    // After a failure the page stays for its screenshot, and Playwright starts a new worker.
    if (testInfo.status === testInfo.expectedStatus) await tidy(page);
  };

export const test = base.extend({
  /** The environment of the console that the tests in a file share. */
  settings: [{ PLUMBLINE_SANDBOX_OPERATION_MS: '20' }, { scope: 'worker', option: true }],
  /** Whether all the files of a Playwright project use one console. */
  sharesConsole: [false, { scope: 'worker', option: true }],
  consoles: [
    // It names the browser so that the browser closes after it.
    async ({ settings, browser: _browser }, provide) => {
      let current;
      async function close() {
        for (const page of current?.pages.values() ?? []) await page.context().close();
        await current?.running.remove?.();
      }
      await provide(async (owner) => {
        if (current?.owner !== owner) {
          await close();
          // For work on a screen, the tests can use a console that is running already.
          const url = process.env.PLUMBLINE_E2E_URL;
          current = { owner, pages: new Map(), running: url ? { url } : await startConsole(settings) };
        }
        return current;
      });
      await close();
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  /** A file that changes the sandbox has a console of its own, so that nothing depends on which files ran before. */
  shared: async ({ consoles, sharesConsole }, provide, { file, project }) =>
    provide(await consoles(sharesConsole ? project.name : file)),
  plumbline: ({ shared }, provide) => provide(shared.running),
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

/** From the page's own menu, or from that of a row. */
export async function chooseFromMenu(page, name, row = undefined) {
  await press(row ?? page, row ? /^More actions for / : 'More actions');
  await page.getByRole('menuitem', { name, exact: true }).click();
}

async function acceptRisks(dialog) {
  await expect(dialog).toBeVisible();
  for (const box of await dialog.getByRole('checkbox', { name: /^I have read/ }).all()) await box.check();
}

/** Presses a button that asks first, and then the button that answers. */
export async function confirm(page, name, answer = name) {
  await press(page, name);
  await acceptRisks(page.getByRole('dialog'));
  await press(page.getByRole('dialog'), answer);
  await expect(page.getByRole('dialog')).toBeHidden();
}

export async function approveAndStart(reviewer, changeUrl) {
  await reviewer.goto(changeUrl);
  await confirm(reviewer, 'Approve');
  await press(reviewer, 'Apply');
  const dialog = reviewer.getByRole('dialog');
  await acceptRisks(dialog);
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
  // Loading axe takes longer than its checks, so a document gets it once.
  if (await page.evaluate(() => !window.axe)) await page.evaluate(`${AXE}; undefined`);
  const violations = await page.evaluate(async () => {
    const { violations } = await window.axe.run({
      runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa', 'wcag22aa'],
      resultTypes: ['violations'],
    });
    return violations.map(({ id, nodes }) => ({ id, at: nodes.map(({ html }) => html) }));
  });
  expect(violations).toEqual([]);
}

/** The actions and statuses that lie beyond the right edge, even inside something that scrolls sideways. */
export const offScreen = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll('a, button, select, .badge')]
      .filter((one) => one.checkVisibility() && one.getBoundingClientRect().right > innerWidth + 1)
      .map((one) => one.textContent),
  );

const SCREENS = [
  [390, 'dark'],
  [1440, 'light'],
];

/**
 * On a phone in the dark, and then on a desk in the light, which is how it leaves the page.
 * The page must fit both. A plain run gives one of them to axe, and a full run both.
 */
export async function expectAccessibleAnywhere(page, name = '') {
  const [chosen] = shuffled(SCREENS, SEED + name);
  for (const screen of SCREENS) {
    const [width, colorScheme] = screen;
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await expect.poll(() => offScreen(page)).toEqual([]);
    if (isFull || screen === chosen) await expectAccessible(page);
  }
}
