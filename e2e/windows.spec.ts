import path from 'node:path';
import { edit, editYaml, field, propose } from './editor-steps';
import { confirm, expect, expectAccessibleAnywhere, expectApplied, press, test } from './fixtures';
import { Visitor } from './visitor';

const BLOG = 'projects/plumbline-sandbox/global/backendServices/blog';
const TITLE = 'Give the blog more time';
/** Long enough to press one button in another tab. */
const SOON_MS = 20_000;

const clockInTokyo = (ms) => new Date(Date.now() + ms + 9 * 3_600_000).toISOString();

async function look(page, name) {
  await expectAccessibleAnywhere(page, name);
  const folder = process.env.PLUMBLINE_E2E_PICTURES;
  if (!folder) return;
  for (const [width, colorScheme] of [
    [390, 'dark'],
    [1440, 'light'],
  ]) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    await page.screenshot({
      path: path.join(folder, `windows-${name}-${colorScheme}.png`),
      animations: 'disabled',
    });
  }
}

async function setTime(page, at, zone = 'Asia/Tokyo') {
  const dialog = page.getByRole('dialog');
  await field(dialog, 'Time zone').selectOption(zone);
  // The box takes whole minutes, which a test cannot wait for.
  await field(dialog, 'Date and time').evaluate((box) => (box.step = '1'));
  await field(dialog, 'Date and time').fill(at.replace(/(T\d\d:\d\d):00$/, '$1'));
  await press(dialog, 'Schedule');
}

test('a scheduled change that meets a freeze', { tag: '@full' }, async ({ author, reviewer, plumbline }) => {
  test.slow();
  const { timeoutSec } = await plumbline.cloud.get(BLOG);
  await edit(author, 'blog');
  await editYaml(author, (text) => text.replace(`timeoutSec: ${timeoutSec}`, 'timeoutSec: 77'));
  const url = await propose(author, TITLE);
  await reviewer.goto(url);
  await confirm(reviewer, 'Approve');

  const dialog = author.getByRole('dialog');
  await test.step('a time that the clocks skip is refused, and the form keeps it', async () => {
    await author.reload();
    await press(author, 'Apply later');
    await setTime(author, '2027-03-28T02:30', 'Europe/Paris');
    await expect(dialog).toContainText('The time does not exist in Europe/Paris');
    await expect(field(dialog, 'Date and time')).toHaveValue('2027-03-28T02:30');
    await look(author, 'dialog');
  });

  await test.step('it is set for the day after tomorrow, and then cancelled', async () => {
    await setTime(author, `${clockInTokyo(2 * 86_400_000).slice(0, 10)}T22:00`);
    await expect(author.getByText(/^Scheduled for .*, 22:00 Asia\/Tokyo$/)).toBeVisible();
    await look(author, 'set');
    await reviewer.goto('/changes');
    await expect(reviewer.getByRole('row', { name: TITLE })).toContainText('Scheduled for');
    await look(reviewer, 'list');
    await press(author, 'Cancel the schedule');
    await expect(author.getByText(/^Scheduled for/)).toBeHidden();
  });

  await test.step('a colleague freezes the project before its new time', async () => {
    await reviewer.goto('/windows');
    await press(reviewer, 'Add a freeze');
    await field(reviewer.getByRole('dialog'), 'Reason').fill('Black Friday');
    await field(reviewer.getByRole('dialog'), 'End').fill(clockInTokyo(3 * 86_400_000).slice(0, 16));
    await look(reviewer, 'add-freeze');
    await press(author, 'Apply later');
    await setTime(author, clockInTokyo(SOON_MS).slice(0, 19));
    await expect(dialog).toBeHidden();
    await press(reviewer.getByRole('dialog'), 'Add');
    await expect(reviewer.getByText('Active', { exact: true })).toBeVisible();
    await author.reload();
    await expect(author.getByText('but it will not run unless this is fixed')).toBeVisible();
  });

  await test.step('it does not run, and its author is told', async () => {
    await expect(author.getByText(/^It was not applied on/)).toBeVisible({ timeout: 90_000 });
    await expect(author.getByRole('region', { name: 'Freezes and windows' })).toContainText('Black Friday');
    await expect(author.getByRole('button', { name: 'Apply', exact: true })).toBeDisabled();
    await look(author, 'missed');
    await author.goto('/changes');
    await expect(author.getByRole('row', { name: TITLE })).toContainText(
      /Waiting for you.*Missed its scheduled time/,
    );
    expect((await plumbline.cloud.get(BLOG)).timeoutSec).toBe(timeoutSec);
  });

  await test.step('an emergency passes, on the record', async () => {
    await author.goto(url);
    await press(author, 'Apply in an emergency');
    await field(dialog, 'Why can it not wait?').fill('Readers time out.');
    await press(dialog, 'Apply now');
    await expectApplied(author);
    await expect(author.getByRole('list', { name: 'History' })).toContainText('overrode a freeze');
    await look(author, 'emergency');
    expect((await plumbline.cloud.get(BLOG)).timeoutSec).toBe(77);
  });

  await test.step('the freeze is edited, and a bad end keeps what was typed', async () => {
    const form = reviewer.getByRole('dialog');
    await press(reviewer, 'Edit');
    await expect(field(form, 'End')).not.toBeEmpty();
    await field(form, 'Reason').fill('Cyber Monday');
    await field(form, 'End').fill('2020-01-01T00:00');
    await press(form, 'Save');
    await expect(form).toContainText('The end has passed');
    await look(reviewer, 'edit-freeze');
    await field(form, 'End').fill('');
    await press(form, 'Save');
    await expect(reviewer.getByRole('region', { name: 'Freezes', exact: true })).toContainText(
      /Cyber Monday.*until it is lifted/,
    );
  });

  await test.step('a window is added', async () => {
    await press(reviewer, 'Add a window');
    await field(reviewer.getByRole('dialog'), 'Name').fill('Working hours');
    await look(reviewer, 'add-window');
    await press(reviewer.getByRole('dialog'), 'Add');
    await expect(reviewer.getByRole('region', { name: 'Weekly windows' })).toContainText(
      'Mon to Fri, 09:00 to 17:00',
    );
    await look(reviewer, 'settings');
  });

  await test.step('two people edit the window at once, and the second is told', async () => {
    await author.goto('/windows');
    const windowsOn = (page) => page.getByRole('region', { name: 'Weekly windows' });
    for (const page of [author, reviewer]) await press(windowsOn(page), 'Edit');
    await field(reviewer.getByRole('dialog'), 'Fri').uncheck();
    await press(reviewer.getByRole('dialog'), 'Save');
    await expect(windowsOn(reviewer)).toContainText('Mon to Thu, 09:00 to 17:00');
    await field(dialog, 'Closes').fill('18:00');
    await press(dialog, 'Save');
    await expect(dialog).toContainText(/changed this window since you looked.*Mon to Thu/);
    await look(author, 'edit-window');
    await press(dialog, 'Close');
    await press(dialog, 'Discard');
    await press(windowsOn(author), 'Edit');
    await field(dialog, 'Closes').fill('18:00');
    await press(dialog, 'Save');
    await expect(windowsOn(author)).toContainText('Mon to Thu, 09:00 to 18:00');
  });

  await test.step('both are removed', async () => {
    await confirm(reviewer, 'Lift');
    await confirm(reviewer, 'Remove');
    await expect(reviewer.getByRole('region', { name: 'Freezes and windows' })).toBeHidden();
  });
});

test('a batch gets a set time, and waits in a freeze', { tag: '@full' }, async ({ reviewer, plumbline }) => {
  const visitor = new Visitor(plumbline.url);
  await visitor.act('enterSandboxAction', 'author', '');
  const author = await visitor.makeToken();
  const [blog] = (await author.api('GET /load-balancers?search=blog')).items;
  const findings = async () =>
    (await author.api(`GET /findings?check=no-logging&loadBalancerId=${blog.id}`)).items;
  await expect.poll(findings).not.toEqual([]);
  const { url } = await author.api('POST /batches', { findingIds: [(await findings())[0].id] });

  await reviewer.goto(url);
  await confirm(reviewer, 'Approve');
  await press(reviewer, 'Apply later');
  await setTime(reviewer, `${clockInTokyo(2 * 86_400_000).slice(0, 10)}T22:00`);
  await expect(reviewer.getByText(/^Scheduled for .*, 22:00 Asia\/Tokyo$/)).toBeVisible();

  const { id } = await author.api(`POST /projects/${blog.project.id}/freezes`, { reason: 'An incident' });
  await reviewer.reload();
  await expect(reviewer.getByText('but it will not run unless this is fixed')).toBeVisible();
  await look(reviewer, 'batch-set');
  await confirm(reviewer, 'Apply');
  await expect(reviewer.getByText(/blog waits.*frozen: An incident/)).toBeVisible();
  await expect(reviewer.getByText(/^Scheduled for/)).toBeHidden();
  await look(reviewer, 'batch-waits');
  await author.api(`DELETE /windows/${id}`);
  await expect(reviewer.getByText('1 change applied')).toBeVisible({ timeout: 90_000 });
});
