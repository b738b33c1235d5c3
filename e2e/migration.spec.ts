import { openLoadBalancer } from './editor-steps';
import { approveAndApply, changeUrlOf, expect, expectAccessibleAnywhere, press, test } from './fixtures';

const link = (collection, name) => `projects/plumbline-sandbox/global/${collection}/${name}`;

test(
  'a load balancer with a redirect moves to global external and back',
  { tag: '@full' },
  async ({ author, reviewer, plumbline }) => {
    test.slow();
    const live = (links) => Promise.all(links.map((one) => plumbline.cloud.get(one)));
    const RULES = ['blog-https', 'blog-http'].map((name) => link('forwardingRules', name));
    const SERVICE = link('backendServices', 'blog');
    const before = await live([...RULES, SERVICE]);
    /** A resource that was made again would have another id. */
    const expectSameResourcesAt = async (loadBalancingScheme) =>
      expect(await live([...RULES, SERVICE])).toMatchObject(
        before.map(({ id, IPAddress }) => ({ id, loadBalancingScheme, ...(IPAddress && { IPAddress }) })),
      );
    const stage = (title) =>
      author.getByRole('list', { name: 'Stages' }).getByRole('listitem').filter({ hasText: title });

    async function go(title, button) {
      await press(stage(title), button);
      await press(author.getByRole('dialog'), 'Propose change');
      const url = await changeUrlOf(author);
      await expect(author.getByText('No risk found')).toBeVisible();
      await approveAndApply(reviewer, url);
      await author.goto(page);
      await expect(author.locator('[aria-current=step]')).toContainText(title);
    }

    await openLoadBalancer(author, 'blog');
    await author.getByRole('link', { name: 'Move to global external' }).click();
    await author.waitForURL(/migrate$/);
    const page = author.url();
    await expect(stage('Prepare the backend services')).toContainText('No request moves');
    await go('Prepare the backend services', 'Propose this stage');
    await go('Test the services with a share', 'Propose this stage');
    await expect(stage('Test the services with all')).toContainText(
      '100% of requests for backend service blog, where it served 10%',
    );
    await go('Test the services with all', 'Propose this stage');
    await go('Move the backend services', 'Propose this stage');
    await go('Move the forwarding rules', 'Propose this stage');
    await expectSameResourcesAt('EXTERNAL_MANAGED');

    await openLoadBalancer(author, 'blog');
    await author.getByRole('link', { name: 'Migration', exact: true }).click();
    await expect(author.locator('[aria-current=step]')).toContainText('Move the forwarding rules');
    await expectAccessibleAnywhere(author);
    for (const title of [
      'Move the backend services',
      'Test the services with all',
      'Prepare the backend services',
      'The classic load balancer serves',
    ])
      await go(title, 'Go back to this stage');
    await expectSameResourcesAt('EXTERNAL');
    expect((await live([SERVICE]))[0].externalManagedMigrationState).toBeUndefined();
  },
);
