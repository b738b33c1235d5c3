import { create, edit, openLoadBalancer, openSection, propose } from './editor-steps';
import {
  approveAndApply,
  approveAndStart,
  changeUrlOf,
  chooseFromMenu,
  expect,
  expectAccessibleAnywhere,
  expectApplied,
  press,
  test,
} from './fixtures';

test.use({ settings: { PLUMBLINE_SANDBOX_OPERATION_MS: '20', PLUMBLINE_SANDBOX_STORY: 'true' } });

const DOMAIN = 'shop.customer.example';

test(
  'a customer’s domain is added to a shared map, shows its DNS record, is served, and is removed',
  { tag: '@full' },
  async ({ author, reviewer, plumbline: { cloud } }) => {
    await cloud.control('timing', { certificateTimeMs: 86_400_000 });
    const rowOf = (host) =>
      author.getByRole('table', { name: 'Domains' }).getByRole('row').filter({ hasText: host });
    const dialog = author.getByRole('dialog');

    await openLoadBalancer(author, 'portal');
    await expect(rowOf('acme.portal.example.com')).toContainText(/Active.*portal-wildcard/);
    await press(author, 'Add a domain…');
    await dialog.getByLabel('Domain', { exact: true }).fill('not a domain');
    await press(dialog, 'Propose');
    await expect(dialog).toContainText('is not a domain');
    await dialog.getByLabel('Domain', { exact: true }).fill(`https://${DOMAIN}/`);
    await dialog.getByLabel('Routing').selectOption({ label: 'Route like portal.example.com' });
    await press(dialog, 'Propose');

    await approveAndStart(reviewer, await changeUrlOf(author));
    const record = /_acme-challenge_\w+\.shop\.customer\.example\. CNAME \S+\.certificatemanager\.goog\./;
    await expect(reviewer.getByRole('main')).toContainText(record);
    await reviewer.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await press(reviewer, 'Copy the records');
    await expect.poll(() => reviewer.evaluate(() => navigator.clipboard.readText())).toMatch(record);
    await openLoadBalancer(author, 'portal');
    await expect(rowOf(DOMAIN)).toContainText('Provisioning');
    await expect(author.getByRole('main')).toContainText(record);

    const certificate = 'projects/plumbline-sandbox/locations/global/certificates/shop-customer-example';
    await cloud.control('issuance', { certificate, state: 'ACTIVE' });
    await expectApplied(reviewer);
    await author.reload();
    await expect(rowOf(DOMAIN)).toContainText(/Active.*shop-customer-example/);

    await author.getByRole('region', { name: 'Domains' }).getByRole('link', { name: 'public' }).click();
    await press(author, 'Adopt…');
    const adopted = author.waitForResponse((reply) => 'x-action-redirect' in reply.headers());
    await press(dialog, 'Adopt');
    // By way of another page, the console would be empty for a moment.
    expect((await adopted).headers()['x-action-redirect']).toMatch(/^\/certificate-maps\//);
    await author.waitForURL(/certificate-maps/);
    await expect(rowOf(DOMAIN)).toContainText('Part of portal');
    await expectAccessibleAnywhere(author, 'map');

    await rowOf(DOMAIN).getByRole('link', { name: 'portal' }).click();
    await author.waitForURL(/load-balancers/);
    await chooseFromMenu(author, 'Remove…', rowOf(DOMAIN));
    await press(dialog, 'Propose removal');
    await approveAndApply(reviewer, await changeUrlOf(author));
    await author.goto('/certificates');
    await expect(author.getByRole('table', { name: 'Certificates' })).toContainText('portal-wildcard');
    await expect(author.getByRole('main')).not.toContainText(DOMAIN);
  },
);

test('the editor adds a certificate to a proxy’s map', { tag: '@full' }, async ({ author }) => {
  await edit(author, 'portal');
  await openSection(author, 'Frontends');
  await press(author, 'Add certificate');
  await create(author, 'certificate', { Domains: 'docs.example.org' });
  await propose(author);
  for (const made of ['DNS authorization', 'certificate map entry'])
    await expect(author.getByRole('main')).toContainText(new RegExp(`${made}.*docs-example-org`, 'i'));
});
