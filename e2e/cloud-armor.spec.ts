import { propose } from './editor-steps';
import {
  approveAndApply,
  changeUrlOf,
  confirm,
  expect,
  expectAccessibleAnywhere,
  press,
  test,
} from './fixtures';

const POLICY = 'projects/plumbline-sandbox/global/securityPolicies/edge-protection';

/** Starts the console, with its database and its sandbox, 25 hours later. */
const A_DAY_LATER = `--import=data:text/javascript,${encodeURIComponent(`
  const Real = Date, now = () => Real.now() + 25 * 3600e3;
  globalThis.Date = new Proxy(Real, {
    construct: (_, given, target) => Reflect.construct(Real, given.length ? given : [now()], target),
    get: (_, key) => (key === 'now' ? now : Real[key]),
  });`)}`;

const rules = (page) => page.getByRole('list', { name: 'Rules in order' });
const tester = (page) => page.getByRole('region', { name: 'Try a request' });

/** A picture to look at, where a folder is named for them. */
async function picture(page, name) {
  const folder = process.env.PLUMBLINE_E2E_PICTURES;
  for (const colorScheme of folder ? ['dark', 'light'] : []) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({
      path: `${folder}/armor-${name}-${colorScheme}.png`,
      fullPage: true,
      animations: 'disabled',
    });
  }
}

async function openPolicy(page) {
  await page.goto('/policies');
  const link = page.getByRole('link', { name: 'edge-protection' });
  if (await link.isVisible()) await link.click();
  else await confirm(page, 'Adopt…', 'Adopt');
  await expect(rules(page)).toBeVisible();
}

test(
  'a rule that was edited by hand shows on the policy and its user, and is reverted',
  { tag: '@full' },
  async ({ author, reviewer, plumbline }) => {
    await openPolicy(author);
    await expect(author.getByRole('region', { name: 'Used by' })).toContainText('shop');
    await plumbline.cloud.write(
      'POST',
      `${POLICY}/patchRule?priority=1000`,
      { preview: true },
      { 'x-emulator-user': 'night-shift@example.com' },
    );
    await expect(rules(author)).toContainText('Drifted', { timeout: 60_000 });
    await expect(author.getByRole('region', { name: 'Open drift' })).toContainText('night-shift@example.com');
    await picture(author, 'drift');
    await author.getByRole('region', { name: 'Used by' }).getByRole('link', { name: 'shop' }).click();
    await expect(author.getByRole('heading', { level: 1 })).toHaveText('shop');
    await press(author.getByRole('region', { name: 'Open drift' }), 'Revert…');
    await approveAndApply(reviewer, await changeUrlOf(author));
    expect((await plumbline.cloud.get(POLICY)).rules[0]).toMatchObject({ priority: 1000, preview: false });

    await author.goto('/load-balancers');
    await author.getByRole('link', { name: 'shop', exact: true }).click();
    await tester(author).getByLabel('URL').fill('https://shop.example.com/');
    await tester(author).getByLabel('Client address').fill('203.0.113.9');
    await expect(tester(author).getByRole('status')).toContainText('Rule 1000 of edge-protection decides');
    await picture(author, 'load-balancer');
  },
);

test(
  'a new policy’s rules are checked as they are typed, and it is created',
  { tag: '@full' },
  async ({ author: page, reviewer, plumbline }) => {
    await page.goto('/policies');
    await press(page, 'New policy');
    await page.getByLabel('Name').fill('shop');
    await page.getByRole('dialog').getByLabel('Project').selectOption({ label: 'plumbline-sandbox' });
    await press(page.getByRole('dialog'), 'Start the draft');
    const panel = page.getByRole('dialog');

    await press(page, 'Add a rule');
    await panel.getByLabel('Source ranges').fill('*');
    await panel.getByLabel('Action', { exact: true }).selectOption('throttle');
    await expect(panel).toContainText('to 100 in 1 minute for each address');
    await picture(page, 'limit');
    await press(panel, 'Done');

    await press(page, 'Add a rule');
    await panel.getByRole('radio', { name: 'An expression' }).click();
    const expression = panel.getByRole('textbox', { name: 'Expression' });
    await expression.pressSequentially("request.pth == '/admin' &&");
    await expect(panel).toContainText('cannot be read at its end');
    await expression.fill("request.pth == '/admin'");
    await expect(panel).toContainText('Did you mean request.path?');
    await expect(panel).toContainText('Google refuses this expression');
    await expression.fill("request.path == '/admin'");
    await expect(panel).toContainText('Google accepts this expression');
    await panel.getByLabel('Priority').fill('2000');
    await expect(panel).toContainText('Rule 2000 can never match');
    await picture(page, 'rule');
    await panel.getByLabel('Priority').fill('500');
    await press(panel, 'Done');
    await expect(page.getByRole('status').filter({ hasText: /^ ?Saved$/ })).toBeVisible();
    await page.reload();
    await expect(rules(page).getByRole('listitem')).toHaveText([/^500Deny/, /^1000Limit/, /^DefaultAllow/]);
    await picture(page, 'editor');
    await expectAccessibleAnywhere(page, 'editor');

    await approveAndApply(reviewer, await propose(page));
    await picture(reviewer, 'created');
    const created = await plumbline.cloud.get(POLICY.replace('edge-protection', 'shop'));
    expect(created.rules.map(({ action }) => action)).toEqual(['deny(403)', 'throttle', 'allow']);
    await page.goto('/policies');
    await picture(page, 'list');
  },
);

test(
  'a range is blocked for a day, and the block lapses although the console was down',
  { tag: '@full' },
  async ({ author, reviewer, plumbline }) => {
    await openPolicy(author);
    const address = author.url();
    await press(author, 'Block addresses…');
    const form = author.getByRole('dialog');
    await form.getByLabel('Addresses and ranges').fill('198.51.100.0/24 # scrapers\n192.0.2');
    await press(form, 'Propose change');
    await expect(form.getByRole('alert')).toContainText('“192.0.2” is not an address');
    await expect(form.getByText('is not an address')).toHaveCount(1);
    await picture(author, 'block-refused');
    await form.getByLabel('Addresses and ranges').fill('198.51.100.0/24 # scrapers');
    await form.getByLabel('For how long').selectOption({ label: '1 day' });
    await form.getByLabel('Reason').fill('Scraping');
    await picture(author, 'block');
    await press(form, 'Propose change');
    const change = await changeUrlOf(author);
    await expect(author.getByRole('main')).toContainText('Lift the block of 198.51.100.0/24');
    await picture(author, 'review');
    await approveAndApply(reviewer, change);

    await author.goto(address);
    await expect(rules(author)).toContainText(/198\.51\.100\.0\/24.*Scraping.*Expires/);
    await tester(author).getByLabel('Client address').fill('198.51.100.7');
    await expect(tester(author).getByRole('status')).toContainText('Deny');
    await picture(author, 'policy');
    await expectAccessibleAnywhere(author, 'policy');

    await Promise.all([author, reviewer].map((page) => page.goto('about:blank')));
    await plumbline.stop();
    await plumbline.start({ NODE_OPTIONS: A_DAY_LATER });
    await expect
      .poll(async () => (await plumbline.cloud.get(POLICY)).rules.length, { timeout: 60_000 })
      .toBe(2);
    // A day on, the session has ended.
    await author.goto('/');
    await press(author, 'Open the sandbox');
    await author.waitForURL('/load-balancers');
    await author.goto(`${address}?tab=history`);
    await expect(author.getByRole('main')).toContainText('Lift the block of 198.51.100.0/24', {
      timeout: 30_000,
    });
    await author.goto(address);
    await expect(rules(author)).not.toContainText('198.51.100.0/24');
  },
);
