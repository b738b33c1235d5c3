import os from 'node:os';
import path from 'node:path';
import fs from 'node:fs';
import { sharedClock } from '../test/shifted-clock.js';
import { openLoadBalancer } from './editor-steps';
import { confirm, expect, expectAccessibleAnywhere, press, test as base } from './fixtures';

const link = (collection, name) => `projects/plumbline-sandbox/global/${collection}/${name}`;
const [MAP, OLD, NEW] = [
  link('urlMaps', 'api'),
  link('backendServices', 'api'),
  link('backendServices', 'api-v2'),
];

const test = base.extend({
  clock: [
    async ({}, provide) => {
      const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'plumbline-clock-'));
      await provide(sharedClock(path.join(folder, 'shift')));
      fs.rmSync(folder, { recursive: true });
    },
    { scope: 'worker' },
  ],
  settings: [
    ({ clock }, provide) => provide({ PLUMBLINE_SANDBOX_OPERATION_MS: '20', ...clock.settings }),
    { scope: 'worker' },
  ],
});
test.describe.configure({ mode: 'serial' });

const SLOWLY = { timeout: 60_000 };
const split = (page) => page.getByRole('group', { name: /^The split/ });

async function proposeAndStart({ author, reviewer }, fillIn = async () => {}) {
  await openLoadBalancer(author, 'api');
  await author.getByRole('link', { name: 'Roll out', exact: true }).click();
  await author.getByLabel('New service').selectOption('api-v2');
  await fillIn();
  await press(author, 'Propose rollout');
  await author.waitForURL(/\/changes\/rollouts\//);
  await expect(author.getByRole('list', { name: 'Rollback plan' })).toContainText('back to api');

  await reviewer.goto('/changes?show=waiting');
  await reviewer.getByRole('link', { name: /^Roll out api-v2/ }).click();
  await reviewer.waitForURL(author.url());
  await expectAccessibleAnywhere(reviewer);
  await confirm(reviewer, 'Approve');
  await confirm(reviewer, 'Start');
  await expect(split(author)).toContainText('5%api-v2', SLOWLY);
}

test(
  'a bad rollout aborts itself',
  { tag: '@full' },
  async ({ author, reviewer, plumbline: { cloud }, clock }) => {
    test.slow();
    const { loadBalancingScheme, protocol, backends } = await cloud.get(OLD);
    await cloud.insert(NEW, { loadBalancingScheme, protocol, backends: backends.slice(0, 1) });
    await cloud.control('traffic', { target: link('forwardingRules', 'api-https'), requestsPerSecond: 500 });
    await cloud.control('traffic', { target: OLD, latencyMs: 50 });
    await cloud.control('traffic', { target: NEW, latencyMs: 50, errorRate: 0.04 });
    await author.goto('/drift');
    await press(author, 'Scan now');

    await proposeAndStart({ author, reviewer });
    await expect(author.getByText('No result')).toBeVisible();
    await expect(author.getByText(/It shows this stage’s first whole minute/)).toBeVisible();
    clock.skip(7);
    await expect(
      author.getByRole('status').filter({ hasText: 'Aborted, and rolled back to api' }),
    ).toContainText('the new service failed', SLOWLY);
    await expect(split(author)).toContainText('100%api0%api-v2');
    expect(await cloud.get(MAP)).toMatchObject({ defaultService: expect.stringMatching(/\/api$/) });
    await expectAccessibleAnywhere(author);
  },
);

test(
  'a good rollout takes one approval',
  { tag: '@full' },
  async ({ author, reviewer, plumbline: { cloud }, clock }) => {
    test.slow();
    await cloud.control('traffic', { target: NEW, errorRate: 0.001 });
    await proposeAndStart({ author, reviewer }, async () => {
      await author.getByLabel('Stage 2: how it ends').selectOption('Continue manually');
      await author.getByLabel('Stage 2: share in percent').fill('2');
      await press(author, 'Propose rollout');
      await expect(author.getByText('Each stage needs a larger share')).toBeVisible();
      await expectAccessibleAnywhere(author);
      await author.getByLabel('Stage 2: share in percent').fill('25');
    });

    clock.skip(15);
    await expect(author.getByText('Stage 2 of 3 is waiting to be continued manually')).toBeVisible(SLOWLY);
    await press(author, 'Pause');
    await press(author, 'Resume');
    clock.skip(8);
    await expect(author.getByText('Passed', { exact: true })).toBeVisible(SLOWLY);
    await expect(author.getByRole('row', { name: /^Errors/ })).toContainText(/%.*%/);
    await expectAccessibleAnywhere(author);
    await confirm(author, 'Next');
    await expect(split(author)).toContainText('100%api-v2', SLOWLY);
    clock.skip(15);
    await expect(author.getByText('Rolled out to api-v2')).toBeVisible(SLOWLY);
    expect(await cloud.get(MAP)).toMatchObject({ defaultService: expect.stringMatching(/\/api-v2$/) });
  },
);
