import {
  create,
  createDraft,
  expectBlocked,
  field,
  fillIn,
  openSection,
  problems,
  propose,
} from './editor-steps';
import { approveAndApply, expect, expectAccessible, press, test } from './fixtures';

const GROUPS = {
  zonal: {
    Kind: 'Zonal: addresses and ports of VMs or pods',
    Region: 'us-central1',
    Zone: 'us-central1-a',
    Endpoints: 'pods-us-1:8080',
  },
  hybrid: { Kind: 'Hybrid: on premises or in another cloud', Endpoints: '192.168.0.7:443\n192.168.0.8:443' },
  function: { Product: 'Cloud Run function', 'Service or function': 'resize' },
  internet: { Kind: 'Internet: by domain name', Endpoints: 'origin.example.com:443' },
  psc: {
    Kind: 'Private Service Connect',
    Region: 'us-central1',
    'Target service': 'us-central1-cloudkms.googleapis.com',
  },
};

test(
  'every kind of endpoint group is made where it is needed, and applied',
  { tag: '@full' },
  async ({ author: page, reviewer }) => {
    await createDraft(page, { blueprint: 'Plain HTTP', name: 'kinds', backends: ['checkout-us'] });
    await openSection(page, 'Backends');
    for (const [kind, values] of Object.entries(GROUPS)) {
      await press(page, 'Add service');
      await create(page, 'service', { Name: `to-${kind}` });
      await fillIn(page, { 'Add a backend': 'New endpoint group…' });
      await create(page, 'endpoint group', { Name: `${kind}-endpoints`, ...values });
      await expect(page.getByRole('group', { name: new RegExp(`^${kind}-endpoints`) })).toBeVisible();
    }
    await approveAndApply(reviewer, await propose(page));
    await expect(reviewer.getByRole('main')).toContainText(
      /Attaches 2 endpoints to network endpoint group hybrid-endpoints/,
    );
  },
);

test(
  'a missing subnet, named port and firewall rule each join the change in one click',
  { tag: '@full' },
  async ({ author: page, reviewer }) => {
    await createDraft(page, {
      type: 'Regional internal Application',
      blueprint: 'Plain HTTP',
      name: 'in-europe',
      values: { Region: 'europe-west1' },
      backends: ['web-europe'],
    });
    await expectBlocked(page);
    await problems(page)
      .getByRole('button', { name: /^Add the subnet/ })
      .click();
    await expect(field(page, 'Range')).toHaveValue(/\/23$/);
    await expectAccessible(page);

    await page.getByRole('list', { name: 'Services' }).last().getByRole('button').click();
    await field(page, 'Named port').fill('site');
    await press(problems(page), 'Add site:80 to web-europe in this change');
    await press(problems(page), 'Add the firewall rule to this change');
    await expect(problems(page)).toContainText('None');

    await approveAndApply(reviewer, await propose(page));
    for (const step of [
      /Creates subnet main-proxies/,
      /Adds the named port site:80/,
      /firewall rule in-europe-backends/,
    ])
      await expect(reviewer.getByRole('main')).toContainText(step);
  },
);
