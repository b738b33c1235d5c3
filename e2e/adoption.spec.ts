import { expect, expectAccessibleAnywhere, press, test } from './fixtures';
import { startConsole } from './running-console';
import { addProject, firstAdministrator, signInAs, site, startEndpoint } from './team-steps';

let endpoint, plumbline;

test.afterAll(async () => {
  await plumbline?.remove();
  await endpoint?.stop();
});

test(
  'one dialog adopts the hand-made load balancers and watches the rest',
  { tag: '@full' },
  async ({ browser }) => {
    endpoint = await startEndpoint();
    const byTerraform = { description: 'Managed by Terraform' };
    for (const one of [site('by-hand'), site('unmarked'), site('coded', byTerraform), site('k8s2-shop')])
      await endpoint.create(one);
    plumbline = await startConsole({ PLUMBLINE_COMPUTE_ENDPOINT: endpoint.url });
    const root = await firstAdministrator(plumbline);
    const projectId = await addProject(root, 1);
    await root.api('POST /scans', { projectId });
    const page = await browser.newPage({ baseURL: plumbline.url });
    await signInAs(page, root);

    await page.goto(`/projects/${projectId}`);
    await press(page, 'Adopt all…');
    const dialog = page.getByRole('dialog');
    await expect(dialog.getByRole('checkbox')).toHaveCount(3);
    await expect(dialog.getByLabel('coded Terraform')).not.toBeChecked();
    await dialog.getByLabel('unmarked').uncheck();
    await expectAccessibleAnywhere(page);
    // It appears after the dialog was opened, so nobody has chosen to adopt it.
    await endpoint.create(site('later'));
    await press(dialog, 'Adopt the ticked ones');
    await expect(dialog).toBeHidden();

    const { loadBalancers } = await root.api(`GET /projects/${projectId}/discovery`);
    expect(Object.fromEntries(loadBalancers.map(({ name, mode }) => [name, mode]))).toEqual({
      'by-hand': 'managed',
      unmarked: 'watched',
      coded: 'watched',
      'k8s2-shop': 'watched',
      later: undefined,
    });
    await page.context().close();
  },
);
