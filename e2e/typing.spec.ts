import { SEED, shuffled } from '../test/depth.js';
import {
  changeType,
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
import { chooseFromMenu, expect, press, test } from './fixtures';

async function start(page, name) {
  await createDraft(page, { blueprint: 'Plain HTTP', name, backends: ['pods-us'] });
  await openSection(page, 'Backends');
}

const status = (page) => page.getByRole('status').filter({ hasText: /saved|saving/i });

/** After each key it pauses until the draft has saved itself. */
async function typeSlowly(page, keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await expect(status(page)).toContainText('Saved');
  }
}

test('no part of what is typed becomes the value, and the text outlives a reload', async ({
  author: page,
}) => {
  await start(page, 'prefixes');
  const timeout = field(page, 'Timeout');
  await timeout.fill('53s');
  await timeout.press('Enter');
  await timeout.selectText();
  await typeSlowly(page, '500m');
  await page.reload();
  await expect(timeout).toHaveValue('500m');
  await expect(problems(page)).toContainText('You were still typing');
  await expectBlocked(page);

  await timeout.press('End');
  await typeSlowly(page, 's');
  await press(problems(page), 'Discard what I typed');
  await expect(timeout).toHaveValue('53s');

  // With no pause at all.
  await timeout.fill('7');
  await page.reload();
  await press(problems(page), 'Use it');
  await expect(timeout).toHaveValue('7s');

  await propose(page);
  await page.goBack();
  await expect(page.getByRole('heading', { name: 'Draft not found' })).toBeVisible();
});

test(
  'Ctrl K finishes no value, and a proposal keeps its title and note',
  { tag: '@full' },
  async ({ author: page }) => {
    await start(page, 'interrupted');
    const timeout = field(page, 'Timeout');
    await timeout.fill('7');
    await timeout.blur();
    await timeout.fill('500m');
    await page.keyboard.press('Control+k');
    await expect(page.getByRole('dialog', { name: 'Find' })).toBeVisible();
    await page.keyboard.press('Escape');
    await press(problems(page), 'Discard what I typed');
    await expect(timeout).toHaveValue('7s');

    await press(page, 'Propose');
    await field(page, 'Title').fill('Wait longer');
    await page.mouse.click(5, 5);
    await field(page, 'Note for the reviewer').fill('For reports');
    await page.reload();
    await press(page, 'Propose');
    await expect(field(page, 'Title')).toHaveValue('Wait longer');
    await expect(field(page, 'Note for the reviewer')).toHaveValue('For reports');
  },
);

test('a new frontend has the protocol that was chosen', { tag: '@full' }, async ({ author: page }) => {
  await start(page, 'plain');
  await openSection(page, 'Frontends');
  await press(page, 'Add frontend');
  const dialog = page.getByRole('dialog');
  await field(dialog, 'Protocol').selectOption('HTTP');
  await expect(field(dialog, 'Domains')).toBeHidden();
  await field(dialog, 'Port').fill('8080');
  await press(dialog, 'Add frontend');
  await expect(field(page, 'Port')).toHaveValue('8080');
  await expect(field(page, 'Redirect HTTP to HTTPS')).toBeHidden();
});

test('a secret typed slowly in YAML is taken whole, and comments and broken text are kept', async ({
  author: page,
}) => {
  await start(page, 'secret');
  const secret = 'hunt';
  await editYaml(
    page,
    (text) =>
      `# Ask Ana first\n${text}signedUrlKeys:\n  projects/plumbline-sandbox/global/backendServices/secret:\n    - keyName: a\n      keyValue: `,
  );
  const box = page.getByRole('textbox', { name: 'YAML' });
  await box.press('ControlOrMeta+End');
  await typeSlowly(page, secret);
  await expect(box).toContainText(`keyValue: ${secret}`);
  await box.blur();
  const digest = Buffer.from(await crypto.subtle.digest('SHA-256', Buffer.from(secret))).toString('hex');
  await expect(box).toContainText(digest);

  await editYaml(page, (text) => `${text}broken: [}`);
  await page.reload();
  await expect(page.getByRole('alert').filter({ hasText: 'Your text is kept' })).toBeVisible();
  expect(await yamlOf(page)).toContain('broken: [}');
  await press(page, 'Discard this text');
  expect(await yamlOf(page)).toMatch(/^# Ask Ana first\n/);
});

test(
  'an edit made offline, or as the session ends, is saved later',
  { tag: '@full' },
  async ({ author: page }) => {
    await start(page, 'outage');
    const [context, timeout] = [page.context(), field(page, 'Timeout')];
    const trouble = page.getByRole('alert').filter({ hasText: 'not saved' });
    await context.setOffline(true);
    await timeout.fill('11');
    await timeout.press('Enter');
    await expect(trouble).toContainText('kept in this browser');
    await context.setOffline(false);
    await expectSaved(page);

    await context.clearCookies();
    await timeout.fill('12');
    await timeout.press('Enter');
    await trouble.getByRole('link', { name: 'Sign in' }).click();
    await press(page, 'Open the sandbox');
    await openSection(page, 'Backends');
    await expect(timeout).toHaveValue('12s');
    await expectSaved(page);
  },
);

test(
  'the form for a new load balancer outlives a reload, but not signing out',
  { tag: '@full' },
  async ({ author: page }) => {
    await page.goto('/load-balancers/new');
    await press(page, 'Show all 14 types');
    await field(page, 'Name').pressSequentially('kept', { delay: 50 });
    await field(page, 'Region').selectOption('us-central1');
    await field(page, 'Cloud Run service').fill('galery');
    await page.reload();
    await expect(field(page, 'Name')).toHaveValue('kept');
    await expect(field(page, 'Cloud Run service')).toHaveAccessibleDescription(/no service galery.*gallery/);

    const stored = () => page.evaluate(() => Object.keys(sessionStorage).join());
    expect(await stored()).toContain('kept');
    await press(page, 'Sign out');
    await page.waitForURL('/');
    expect(await stored()).not.toContain('kept');
    await press(page, 'Open the sandbox');
    await page.waitForURL('/load-balancers');
  },
);

test(
  'a type and a redirect, changed and changed back across a reload, leave the draft as it was',
  { tag: '@full' },
  async ({ author: page }) => {
    const type = 'Classic Application';
    await createDraft(page, {
      type,
      blueprint: 'Plain HTTP',
      name: 'back',
      values: { 'Network tier': 'Standard' },
      backends: ['pods-us'],
    });
    const before = await yamlOf(page);
    await changeType(page, 'Global external Application', (preview) =>
      expect(preview).toContainText('from the Standard tier to Premium'),
    );
    await page.reload();
    await changeType(page, type);
    expect(await yamlOf(page)).toBe(before);

    await openSection(page, 'Frontends');
    await press(page, 'Add frontend');
    await field(page.getByRole('dialog'), 'Domains').fill('back.example.com');
    await press(page.getByRole('dialog'), 'Add frontend');
    await field(page, 'Redirect HTTP to HTTPS').check();
    await page.reload();
    await expect(field(page, 'Redirect HTTP to HTTPS')).toHaveAccessibleDescription(/serves the site/);
    await field(page, 'Redirect HTTP to HTTPS').uncheck();
    await expect(page.getByRole('list', { name: 'Proxies' }).getByRole('button')).toHaveText([
      /back-https/,
      /back-http\b/,
    ]);
  },
);

test(
  'on a phone, a rule shows all of its hosts and weights, and the diagram whole names',
  { tag: '@full' },
  async ({ author: page }) => {
    const name = 'a-long-name-that-differs-only-at-its-end';
    await start(page, name);
    const backendService = `projects/plumbline-sandbox/global/backendServices/${name}`;
    const weightedBackendServices = [95, 5].map((weight) => ({ backendService, weight }));
    const routing = {
      hostRules: [{ hosts: ['www.shop.example.com', 'api.shop.example.com'], pathMatcher: 'all' }],
      pathMatchers: [{ name: 'all', defaultRouteAction: { weightedBackendServices } }],
    };
    const lines = Object.entries(routing).map(([key, value]) => `    ${key}: ${JSON.stringify(value)}\n`);
    await editYaml(page, (text) => text.replace('    defaultService:', `${lines.join('')}$&`));
    await page.setViewportSize({ width: 390, height: 900 });
    await openSection(page, 'Routing');
    await press(page, 'Path of a request');
    const texts = page.getByRole('list', { name: /^(Rules|Services)$/ }).locator('.font-mono');
    await expect(texts.filter({ hasText: '95%' })).toBeVisible();
    expect(
      await texts.evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).length),
    ).toBe(0);
  },
);

const entriesOf = (dialog) =>
  dialog
    .locator('input, textarea, select')
    .evaluateAll((all) =>
      all.map(({ type, value, checked }) => (/checkbox|radio/.test(type) ? checked : value)),
    );

/** Uses each control from the top, also those that a choice brings up. */
async function fillAtRandom(page, dialog, seed) {
  const controls = dialog.locator('input:enabled, textarea, select');
  for (let index = 0; index < (await controls.count()); index++) {
    const control = controls.nth(index);
    const any = (items) => shuffled(items, `${seed} ${index}`);
    const type = await control.evaluate((element) => element.type);
    if (type === 'select-one') {
      const options = await control.locator('option').allTextContents();
      await control.selectOption({ label: any(options.filter((label) => !label.startsWith('New ')))[0] });
      // "Type a link…" puts a box in its place.
      if (await control.evaluate((element) => element.type === 'text')) index--;
    } else if (/checkbox|radio/.test(type)) {
      if (any([true, false])[0]) await control.click({ force: true });
    } else {
      await control.focus();
      await page.keyboard.type(
        any([...'a8-/. '])
          .slice(0, 3)
          .join(''),
      );
    }
  }
}

test(
  'whatever is entered in any dialog outlives Escape and a reload, and changes nothing yet',
  { tag: '@full' },
  async ({ author: page }) => {
    await createDraft(page, {
      blueprint: 'HTTPS site on instance groups',
      name: 'dialogs',
      values: { Domains: 'dialogs.example.com' },
      backends: ['web-us'],
    });
    const before = await yamlOf(page);
    const dialog = page.getByRole('dialog');
    const openers = {
      Frontends: ['Add frontend', 'Add certificate', 'Rename', 'Change type…'],
      Routing: ['Add rule'],
      Backends: ['Add service', 'Add bucket', 'Add endpoint group'],
    };
    const open = (name) => (name === 'Change type…' ? chooseFromMenu : press)(page, name);
    for (const [section, buttons] of Object.entries(openers)) {
      await openSection(page, section);
      const entered = {};
      for (const button of buttons) {
        await open(button);
        const blank = await entriesOf(dialog);
        await fillAtRandom(page, dialog, `${SEED} ${button}`);
        entered[button] = await entriesOf(dialog);
        if (button !== 'Change type…') expect(entered[button], button).not.toEqual(blank);
        await page.keyboard.press('Escape');
      }
      for (const then of ['Escape', 'a reload']) {
        if (then === 'a reload') await page.reload();
        for (const button of buttons) {
          await open(button);
          await expect.poll(() => entriesOf(dialog), `${button} after ${then}`).toEqual(entered[button]);
          await page.keyboard.press('Escape');
        }
      }
    }
    expect(await yamlOf(page)).toBe(before);

    await openSection(page, 'Backends');
    await press(page, 'Add bucket');
    await field(dialog, 'Name').fill('files');
    await field(dialog, 'Cloud Storage bucket').fill('files');
    await press(dialog, 'Add backend bucket');
    await press(page, 'Add bucket');
    await expect(field(dialog, 'Cloud Storage bucket')).toHaveValue('');
  },
);

test(
  'a link typed in a picker, any keys in the YAML, and a condition’s text outlive a reload',
  { tag: '@full' },
  async ({ author: page }) => {
    await start(page, 'links');
    const before = await yamlOf(page);
    const keys = shuffled([...'a5:-#/ '])
      .join('')
      .trim();
    const box = page.getByRole('textbox', { name: 'YAML' });
    await box.press('ControlOrMeta+End');
    await page.keyboard.type(keys, { delay: 150 });
    await page.reload();
    await box.press('ControlOrMeta+End');
    await expect(box).toContainText(keys);
    await press(page, 'Discard this text');
    expect(await yamlOf(page)).toBe(before);

    await openSection(page, 'Backends');
    const backend = field(page, 'Add a backend');
    await backend.selectOption('Type a link…');
    await page.keyboard.type('projects/other/zo');
    await page.reload();
    await expect(backend).toHaveValue('projects/other/zo');
    await press(problems(page), 'Discard what I typed');

    const rules = { priority: 1, matchRules: [{ prefixMatch: '/a' }], urlRedirect: { pathRedirect: '/b' } };
    const routing = {
      hostRules: [{ hosts: ['*'], pathMatcher: 'all' }],
      pathMatchers: [{ name: 'all', defaultUrlRedirect: { pathRedirect: '/c' }, routeRules: [rules] }],
    };
    const lines = Object.entries(routing).map(([key, value]) => `    ${key}: ${JSON.stringify(value)}\n`);
    await editYaml(page, (text) => text.replace('    defaultService:', `${lines.join('')}$&`));
    await openSection(page, 'Routing');
    await page.getByRole('list', { name: 'Rules' }).getByText('/a').first().click();
    await field(page, 'Path value').fill('/img/*');
    await field(page, 'Path test').selectOption('fits template');
    await page.reload();
    await expect(field(page, 'Path value')).toHaveValue('/img/*');
  },
);
