import {
  changeType,
  createDraft,
  editYaml,
  expectBlocked,
  field,
  openSection,
  problems,
  unfold,
  yamlOf,
} from './editor-steps';
import { expect, press, test } from './fixtures';

const OUTLIERS = 'Eject unhealthy endpoints';
const CLASSIC = 'Classic Application';
const GLOBAL = 'Global external Application';

const onMachines = (page, name, type) =>
  createDraft(page, { type, blueprint: 'Plain HTTP', name, backends: ['workers-us'] });
const optionsOf = (control) => control.locator('option:not([disabled])');

test.describe('outlier detection', () => {
  test('offers all 11 fields on instance groups, with nothing filled in', async ({ author: page }) => {
    await onMachines(page, 'outliers-all');
    await openSection(page, 'Backends');
    const block = await unfold(page, OUTLIERS);
    await unfold(block, 'More settings');
    await expect(block.getByRole('textbox')).toHaveCount(11);
    expect(await yamlOf(page)).not.toContain('outlierDetection');
  });

  test('on Cloud Run has no success-rate fields, warns, and is set aside by the classic scheme', async ({
    author: page,
  }) => {
    await createDraft(page, {
      blueprint: 'HTTPS site on Cloud Run',
      name: 'outliers-run',
      values: { Domains: 'run.example.com' },
      backends: ['checkout-us'],
    });
    await openSection(page, 'Backends');
    const block = await unfold(page, OUTLIERS);
    await expect(block.getByRole('textbox')).toHaveCount(7);
    await expect(await unfold(block, '4 fields don’t apply here')).toContainText('successRateStdevFactor');

    await field(block, 'Errors in a row').fill('7');
    await expect(block.getByRole('listitem').filter({ hasText: /ejects? nothing/ })).toBeVisible();

    await changeType(page, CLASSIC, (preview) =>
      expect(preview.getByRole('region', { name: 'Will be set aside' })).toContainText(OUTLIERS),
    );
    const setAside = page.getByRole('region', { name: 'Set aside' });
    await expect(setAside).toContainText(/outlierDetection.*classic/is);
    await expect(block).toBeHidden();

    await changeType(page, GLOBAL);
    await expect(setAside).toBeHidden();
    await expect(field(await unfold(page, OUTLIERS), 'Errors in a row')).toHaveValue('7');
  });
});

test.describe('network tier', () => {
  test('is Premium on a global rule, and Standard there is an error with its fix', async ({
    author: page,
  }) => {
    await onMachines(page, 'tier-global');
    const tier = field(page, 'Network tier');
    await expect(optionsOf(tier)).toHaveText(['Premium']);

    await editYaml(page, (text) =>
      text.replace(/networkTier: PREMIUM(?=\n\s+IPAddress)/, 'networkTier: STANDARD'),
    );
    await openSection(page, 'Frontends');
    await expect(tier).toHaveValue('STANDARD');
    await expect(tier).toHaveAccessibleDescription(/only the Premium tier.*Set networkTier to PREMIUM/);
    await expectBlocked(page);
    await problems(page)
      .getByRole('button', { name: /^(Use|Set).*Premium/i })
      .first()
      .click();
    await expect(tier).toHaveValue('PREMIUM');
  });

  test('follows the type on a regional rule', async ({ author: page }) => {
    await onMachines(page, 'tier-regional', CLASSIC);
    const tier = field(page, 'Network tier');
    await tier.selectOption('Standard');
    await expect(field(page, 'Region')).toHaveValue('us-central1');
    await expect(problems(page).getByRole('img', { name: 'Error' })).toHaveCount(0);

    await changeType(page, 'Regional external Application');
    await expect(optionsOf(tier)).toHaveText(['Premium', 'Standard']);
    await changeType(page, 'Regional internal Application');
    await expect(optionsOf(tier)).toHaveText(['Premium']);
  });
});

test('the port specification decides which port field shows, on every protocol', async ({ author: page }) => {
  await onMachines(page, 'ports');
  await openSection(page, 'Health checks');
  const [specification, port, portName] = ['Port to probe', 'Port', 'Port name'].map((label) =>
    field(page, label),
  );
  async function expectAfter(choice, shown) {
    await specification.selectOption(choice);
    for (const control of [port, portName])
      await expect(control).toBeVisible({ visible: shown.includes(control) });
  }
  for (const protocol of ['HTTPS', 'HTTP2', 'TCP', 'SSL', 'GRPC', 'HTTP']) {
    await field(page, 'Protocol').selectOption(protocol);
    await expectAfter('USE_FIXED_PORT', [port]);
    await expectAfter('USE_NAMED_PORT', [portName]);
    await expectAfter('', [port, portName]);
    await expectAfter('USE_SERVING_PORT', []);
  }

  await specification.selectOption('USE_NAMED_PORT');
  await portName.fill('http');
  await expect(specification).toHaveAccessibleDescription(/unsupported/);
  await expect(problems(page).getByRole('img', { name: 'Error' })).toHaveCount(0);

  await portName.fill('');
  await specification.selectOption('');
  await port.fill('8080');
  expect(await yamlOf(page)).toMatch(/ httpHealthCheck:\n\s+port: 8080\n\s+- kind/);
});

test('a service in another project is refused on a classic load balancer, and only there', async ({
  author: page,
}) => {
  await onMachines(page, 'partner', CLASSIC);
  await openSection(page, 'Routing');
  const service = field(page, 'Default backend');
  await service.selectOption('Type a link…');
  await service.fill('projects/plumbline-sandbox-partner/global/backendServices/payments');
  await service.press('Enter');
  await expect(service).toHaveAccessibleDescription(/cannot route to another project/);
  await expectBlocked(page);

  await changeType(page, GLOBAL);
  await expect(service).toHaveAccessibleDescription(/needs an IAM role/);
  await press(page, 'Propose');
  await expect(page.getByRole('dialog')).toBeVisible();
});
