import { field } from './editor-steps';
import { confirm, expect, expectAccessibleAnywhere, expectApplied, press, test } from './fixtures';
import { runPlumbline, startConsole } from './running-console';
import {
  addProject,
  colleague,
  firstAdministrator,
  inProject,
  signInAs,
  site,
  startEndpoint,
} from './team-steps';

const [SERVICE, POLICY] = [inProject('backendServices', 'shop'), inProject('securityPolicies', 'waf')];
const armorRule = (priority, action, range) => ({
  priority,
  action,
  match: { versionedExpr: 'SRC_IPS_V1', config: { srcIpRanges: [range] } },
});

let endpoint, plumbline;

test.use({ baseURL: ({}, provide) => provide(plumbline?.url) });

test.beforeAll(async () => {
  endpoint = await startEndpoint();
  const rules = [armorRule(1000, 'deny(403)', '198.51.100.0/24'), armorRule(2147483647, 'allow', '*')];
  await endpoint.create({ resources: [{ selfLink: POLICY, name: 'waf', rules }, ...site('shop').resources] });
  const body = JSON.stringify({ securityPolicy: POLICY });
  await fetch(`${endpoint.url}/compute/v1/${SERVICE}/setSecurityPolicy`, { method: 'POST', body });
  await expect.poll(async () => (await endpoint.get(SERVICE)).securityPolicy).toBeDefined();
  plumbline = await startConsole({ PLUMBLINE_COMPUTE_ENDPOINT: endpoint.url });
});

test.afterAll(async () => {
  await plumbline?.remove();
  await endpoint?.stop();
});

async function picture(page, name) {
  const folder = process.env.PLUMBLINE_E2E_PICTURES;
  for (const [width, colorScheme] of folder
    ? [
        [390, 'dark'],
        [1440, 'light'],
      ]
    : []) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    await page.screenshot({
      path: `${folder}/${name}-${colorScheme}.png`,
      fullPage: true,
      animations: 'disabled',
    });
  }
}

async function inspect(page, name) {
  await expectAccessibleAnywhere(page);
  await picture(page, name);
}

async function command({ url, token }, ...words) {
  const run = runPlumbline(words, { PLUMBLINE_URL: url, PLUMBLINE_TOKEN: token });
  await run.exited;
  return run.output;
}

test('a risky change that waits for the security group', { tag: '@full' }, async ({ page }) => {
  test.slow();
  const root = await firstAdministrator(plumbline);
  const projectId = await addProject(root, 1);
  const [ada, ben, sam] = [
    await colleague(root, 'ada', { [projectId]: 'editor' }),
    await colleague(root, 'ben', { [projectId]: 'approver' }),
    await colleague(root, 'sam', { [projectId]: 'approver' }),
  ];
  await root.api('POST /scans', { projectId });
  const key = inProject('forwardingRules', 'shop');
  const shop = await root.api(`POST /projects/${projectId}/load-balancers`, { key, mode: 'managed' });
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')];
  const card = page.getByRole('region', { name: 'Team rules' });
  const open = async (visitor, url) => {
    await signInAs(page, visitor);
    await page.goto(url);
  };

  await test.step('an administrator adds the group and the rules, for all projects', async () => {
    await open(root, '/team-rules');
    await press(page, 'Add a group');
    await field(page, 'Name').fill('Security');
    await dialog.getByRole('checkbox', { name: /sam@example.com/ }).check();
    await inspect(page, 'add-group');
    await press(dialog, 'Add');
    await expect(main).toContainText('Security: sam');

    await press(page, 'Add a rule');
    await press(dialog, 'Add');
    await expect(dialog).toContainText('Choose at least one risk.');
    await dialog.getByRole('checkbox', { name: 'Protection is removed' }).check();
    await inspect(page, 'add-rule');
    await press(dialog, 'Add');
    await expect(main).toContainText('“Protection is removed” needs an approval from the group Security.');

    await press(page, 'Add a rule');
    await field(page, 'Rule').selectOption('ticket');
    await field(page, 'The ticket starts with').fill('CHG-');
    await press(dialog, 'Add');
    await expect(dialog).toBeHidden();
    expect(
      await command(root, 'add-rule', '--findings', 'old-tls,plain-http', '--project', 'acme-production'),
    ).toContain('No change may introduce');
    await page.reload();
    await inspect(page, 'team-rules');
  });

  const { id, url } = await ada.api(`POST /load-balancers/${shop.id}/changes`, {
    document: site('shop'),
    title: 'Take the WAF off the shop',
  });

  await test.step('an approver outside the group is not enough', async () => {
    await open(ben, url);
    await confirm(page, 'Approve');
    await expect(main).toContainText('It cannot be applied until it meets these 2 team rules');
    await expect(card).toContainText('sam@example.com');
    await expect(main.getByText('Awaiting review')).toBeVisible();
    await expect(page.getByRole('button', { name: 'Apply', exact: true })).toBeHidden();
    await inspect(page, 'held');
    expect(await command(ada, 'show', id)).toContain('Can approve it: sam (sam@example.com)');
    expect(await command(ada, 'apply', id)).toContain('2 team rules are not met.');
    await open(sam, '/changes');
    await expect(main.getByRole('row', { name: /Take the WAF off/ })).toContainText(
      /Rule not met.*Waiting for you/,
    );
    await picture(page, 'list');
  });

  await test.step('a member needs the approver role in that project', async () => {
    const { id: samId } = (await root.api('GET /people')).items.find(({ name }) => name === 'sam');
    for (const [role, waiting] of [
      ['editor', []],
      ['approver', [{ id }]],
    ]) {
      await root.api(`PUT /projects/${projectId}/people/${samId}`, { role });
      expect((await sam.api('GET /changes?waiting=true')).items).toMatchObject(waiting);
    }
  });

  await test.step('its author adds the ticket, and a member approves', async () => {
    await open(ada, url);
    await press(card, 'Add a ticket');
    await field(page, 'Ticket').fill('CHG-1042');
    await press(dialog, 'Save');
    await expect(main).toContainText('It cannot be applied until it meets this team rule');
    await open(sam, url);
    await confirm(page, 'Approve');
    await expect(card).toContainText('Approved by sam.');
    await expect(page.getByRole('button', { name: 'Apply', exact: true })).toBeVisible();
  });

  await test.step('the approval counts only while its giver is a member', async () => {
    const setMembers = (...emails) => command(root, 'set-group', 'Security', ...emails, '--all-projects');
    await setMembers('ada@example.com');
    expect((await ada.api(`GET /changes/${id}`)).status).toBe('proposed');
    expect(await command(root, 'rules')).toContain('Nobody in Security can approve in acme-production.');
    await setMembers('ada@example.com', 'sam@example.com');
    expect((await ada.api('GET /changes?status=approved')).items).toMatchObject([{ id }]);
    expect((await endpoint.get(SERVICE)).securityPolicy).toBeDefined();
  });

  await test.step('it is applied, and the auditor sees its ticket', async () => {
    await open(ada, url);
    await confirm(page, 'Apply');
    await expectApplied(page);
    await expect(card).toContainText('As checked when the apply started.');
    expect((await endpoint.get(SERVICE)).securityPolicy).toBeUndefined();
    await picture(page, 'applied');
    await page.goto('/audit/report');
    await expect(main).toContainText('Ticket: CHG-1042');
  });
});
