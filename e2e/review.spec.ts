import { dump, load } from 'js-yaml';
import { edit, editYaml, field, openLoadBalancer, propose } from './editor-steps';
import {
  approveAndApply,
  changeUrlOf,
  confirm,
  expect,
  expectAccessible,
  expectAccessibleAnywhere,
  press,
  test,
} from './fixtures';

const link = (collection, name) => `projects/plumbline-sandbox/global/${collection}/${name}`;
const region = (page, name) => page.getByRole('region', { name });

const live = (plumbline, collection, name) => plumbline.cloud.get(link(collection, name));

/** `change` gets a way to find a resource of the open draft, and the list of them all. */
async function proposeDraft(page, title, change) {
  await editYaml(page, (text) => {
    const document = load(text);
    const find = (collection, name) =>
      document.resources.find(({ selfLink }) => selfLink.endsWith(link(collection, name)));
    change(find, document.resources);
    return dump(document);
  });
  return propose(page, title);
}

async function proposeEdit(page, name, title, change) {
  await edit(page, name);
  return proposeDraft(page, title, change);
}

async function answer(page, button, label, text, submit = button) {
  await press(page, button);
  await field(page.getByRole('dialog'), label).fill(text);
  await press(page.getByRole('dialog'), submit);
  await expect(page.getByRole('dialog')).toBeHidden();
}

test('two people review a change until it is right, apply it and undo it', async ({
  author,
  reviewer,
  plumbline,
}) => {
  const canary = (weight) => (find) => {
    find('urlMaps', 'shop').pathMatchers[0].pathRules[0] = {
      paths: ['/checkout', '/checkout/*'],
      routeAction: {
        weightedBackendServices: [
          { backendService: link('backendServices', 'shop-checkout'), weight: 100 - weight },
          { backendService: link('backendServices', 'shop-web'), weight },
        ],
      },
    };
    find('backendServices', 'shop-web').timeoutSec = 45;
  };
  const url = await proposeEdit(author, 'shop', 'Try the new checkout', canary(50));

  await reviewer.goto('/changes?show=waiting');
  await expectAccessible(reviewer);
  await reviewer.getByRole('link', { name: 'Try the new checkout' }).click();
  const checkout = region(reviewer, 'Traffic impact')
    .getByRole('listitem')
    .filter({ hasText: 'shop.example.com/checkout/*' });
  await expect(checkout).toContainText(/shop-checkout 100%.*shop-checkout 50%.*shop-web 50%/);
  await expect(region(reviewer, 'Checks')).toContainText('Google accepts it');
  await answer(
    reviewer,
    'Comment on Timeout of backend service shop-web',
    'Your comment',
    'Why <b>45</b>?',
    'Comment',
  );
  await expect(region(reviewer, 'Fields')).toContainText('Why <b>45</b>?');
  await expectAccessible(reviewer);
  await confirm(reviewer, 'Approve');
  await answer(reviewer, 'Request changes', 'What should be different?', 'Half is too much. Start with 10%.');

  await field(reviewer, 'Your comment').fill('One more thing');
  await press(reviewer, 'Approve');
  await field(reviewer.getByRole('dialog'), 'Comment').fill('Half-typed');

  await author.reload();
  await field(author, 'Your comment').fill('Payments can take 40 seconds.');
  await press(author, 'Comment');
  await expect(author.getByRole('list', { name: 'History' })).toContainText('Payments can take');
  await expectAccessible(author);
  await press(author, 'Revise');
  expect(await proposeDraft(author, undefined, canary(10))).toBe(url);

  // The open dialog is for version 1, and what was typed outlasts it.
  await press(reviewer.getByRole('dialog'), 'Approve');
  await expect(reviewer.getByRole('dialog').getByRole('alert')).toContainText('you read version 1');
  await press(reviewer.getByRole('dialog'), 'Close');
  await expect(field(reviewer, 'Your comment')).toHaveValue('One more thing');
  await press(reviewer, 'Approve');
  await expect(field(reviewer.getByRole('dialog'), 'Comment')).toHaveValue('Half-typed');
  await press(reviewer.getByRole('dialog'), 'Close');
  await expect(region(reviewer, 'Since version 1')).toContainText(/50.*10/);
  await expect(region(reviewer, 'Review')).toContainText('0 of 1 approval');
  await expectAccessible(reviewer);
  await reviewer.getByRole('link', { name: 'Version 1' }).click();
  await expect(checkout).toContainText('shop-web 50%');
  await approveAndApply(reviewer, url);
  await expect(checkout).toContainText('shop-web 10%');

  await reviewer.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await press(reviewer, 'Copy as Markdown');
  await expect
    .poll(() => reviewer.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/`shop.example.com\/checkout\/\*`.*: shop-checkout 100% → shop-checkout 90%, shop-web 10%/);
  await expectAccessible(reviewer);

  await confirm(reviewer, 'Undo', 'Propose the undo');
  await expect(reviewer.getByRole('heading', { name: 'Undo “Try the new checkout”' })).toBeVisible();
  await approveAndApply(author, reviewer.url());
  expect((await live(plumbline, 'backendServices', 'shop-web')).timeoutSec).toBe(30);
});

test('a stale plan writes nothing, shows what moved and is planned again', async ({
  author,
  reviewer,
  plumbline,
}) => {
  const url = await proposeEdit(author, 'shop', 'Wait longer', (find) => {
    find('backendServices', 'shop-web').timeoutSec = 60;
  });
  await reviewer.goto(url);
  await confirm(reviewer, 'Approve');
  await press(reviewer, 'Apply');
  await plumbline.cloud.patch(link('backendServices', 'shop-web'), { description: 'Edited by hand' });
  await press(reviewer.getByRole('dialog'), 'Apply');

  await expect(reviewer.getByText('This plan is out of date, so nothing was written')).toBeVisible();
  await expect(region(reviewer, 'What has changed since it was proposed')).toContainText('Edited by hand');
  await expect(reviewer.getByText('does not undo what has changed since')).toBeVisible();
  expect((await live(plumbline, 'backendServices', 'shop-web')).timeoutSec).not.toBe(60);
  await expectAccessible(reviewer);

  await press(reviewer, 'Plan again');
  await expect(region(reviewer, 'Since version 1')).toContainText('It asks for the same values');
  await expectAccessible(reviewer);
  await approveAndApply(reviewer, url);
  expect(await live(plumbline, 'backendServices', 'shop-web')).toMatchObject({
    timeoutSec: 60,
    description: 'Edited by hand',
  });
});

test(
  'an author settles a conflict, and an undo that it blocks offers a restore',
  { tag: '@full' },
  async ({ author, reviewer, plumbline }) => {
    const describe = (text, host) => (find) => {
      find('backendServices', 'blog').description = text;
      find('backendServices', 'blog').customResponseHeaders = [`X-${host}: 1`];
    };
    const mine = await proposeEdit(
      author,
      'blog',
      'Name the web team',
      describe('Run by the web team', 'Web'),
    );
    const theirs = await proposeEdit(
      author,
      'blog',
      'Name the editors',
      describe('Run by the editors', 'Editors'),
    );
    await approveAndApply(reviewer, theirs);

    await author.goto(mine);
    await expect(author.getByText('Revise it to see both values and choose.')).toBeVisible();
    await press(author, 'Revise');
    await expect(author.getByRole('radio', { name: /Keep revision.*Run by the editors/ })).toBeVisible();
    await author.reload();
    await expectAccessibleAnywhere(author);
    await author.getByRole('radio', { name: /Use my value.*Run by the web team/ }).check();
    await press(author, 'Update the draft');
    await expect(author.getByRole('radio', { name: /Use my value/ })).toBeHidden();
    expect(await propose(author, 'Name the web team')).toBe(mine);
    await approveAndApply(reviewer, mine);
    const blog = await live(plumbline, 'backendServices', 'blog');
    expect([blog.description, blog.customResponseHeaders.length]).toEqual(['Run by the web team', 2]);

    await author.goto(theirs);
    await press(author, 'Undo');
    await press(author.getByRole('dialog'), 'Propose the undo');
    await expect(author.getByRole('dialog')).toContainText('because of later revisions: “Name the web team”');
    await author.getByRole('button', { name: /^Restore revision/ }).click();
    await author.waitForURL(/\/drafts\//);
  },
);

test.describe('a failed apply', () => {
  /** Makes a bucket, fails to route to it, and never starts the step after that. */
  async function fail({ author, reviewer, plumbline }, name) {
    const url = await proposeEdit(author, 'api', `Serve the ${name}`, (find, resources) => {
      const bucket = link('backendBuckets', name);
      const map = link('urlMaps', name);
      resources.push(
        { kind: 'compute#backendBucket', selfLink: bucket, bucketName: name },
        { kind: 'compute#urlMap', selfLink: map, defaultService: bucket },
      );
      find('targetHttpsProxies', 'api').urlMap = map;
    });
    const fault = {
      kind: 'error',
      status: 400,
      method: 'insert',
      path: 'urlMaps',
      count: 1,
      message: 'Not today.',
    };
    await plumbline.cloud.control('faults', fault);
    await reviewer.goto(url);
    await confirm(reviewer, 'Approve');
    await confirm(reviewer, 'Apply');
    await expect(reviewer.getByText('The apply stopped: 1 done, 1 failed, 1 never started')).toBeVisible();
    await expect(reviewer.getByRole('list', { name: 'Steps' }).getByRole('listitem')).toContainText([
      /Done/,
      /Failed.*Not today/,
      /Never started/,
    ]);
    return url;
  }

  test('is rolled back, after a look at what that will do', async ({ author, reviewer, plumbline }) => {
    const url = await fail({ author, reviewer, plumbline }, 'manual');
    await expectAccessible(reviewer);
    await press(reviewer, 'Roll back');
    const dialog = reviewer.getByRole('dialog');
    await expect(dialog).toContainText(/Everything can be restored.*Delete backend bucket manual/);
    await expectAccessible(reviewer);
    await press(dialog, 'Roll back');
    await expect(reviewer.getByText('Rolled back and read back')).toBeVisible();
    expect((await plumbline.cloud.call('GET', link('backendBuckets', 'manual'))).status).toBe(404);
    await author.goto(url);
    await expect(author.getByText('Rolled back', { exact: true })).toBeVisible();
    await expectAccessible(author);
  });

  test('is not rolled back over a hand edit', { tag: '@full' }, async ({ author, reviewer, plumbline }) => {
    await fail({ author, reviewer, plumbline }, 'notes');
    await press(reviewer, 'Roll back');
    const dialog = reviewer.getByRole('dialog');
    await expect(dialog).toContainText('Everything can be restored');
    await plumbline.cloud.patch(link('backendBuckets', 'notes'), { description: 'On-call needs it' });
    await press(dialog, 'Roll back');
    await expect(dialog).toContainText(/Somebody changed description.*has changed since you looked/);
    await press(dialog, 'Roll back');
    await expect(reviewer.getByText('Rolled back, but not everything was restored')).toBeVisible();
    expect((await live(plumbline, 'backendBuckets', 'notes')).description).toBe('On-call needs it');
  });

  test('is resumed', { tag: '@full' }, async ({ author, reviewer, plumbline }) => {
    await fail({ author, reviewer, plumbline }, 'guides');
    await press(reviewer, 'Resume');
    await expect(reviewer.getByText('Applied and read back')).toBeVisible();
    expect((await live(plumbline, 'targetHttpsProxies', 'api')).urlMap).toContain('guides');
  });
});

test('a share link shows one change to a stranger, until it is revoked', async ({ author, browser }) => {
  const secret = 'correct-horse-battery';
  await proposeEdit(author, 'shop', 'Ask shoppers to sign in', (find) => {
    find('backendServices', 'shop-checkout').iap = {
      enabled: true,
      oauth2ClientId: 'shop',
      oauth2ClientSecret: secret,
    };
    delete find('backendServices', 'shop-checkout').securityPolicy;
  });
  await field(author, 'Your comment').fill('Between us');
  await press(author, 'Comment');
  await expect(author.getByRole('list', { name: 'History' })).toContainText('Between us');
  await press(author, 'Create a share link');
  await field(author, 'Who is it for?').fill('Auditor');
  await press(author, 'Create link');
  const url = await field(author, 'Share link').inputValue();
  await expectAccessible(author);
  await author.keyboard.press('Escape');

  const context = await browser.newContext({ viewport: { width: 390, height: 844 } });
  const stranger = await context.newPage();
  const sent = await (await stranger.goto(url)).text();
  await expect(stranger.getByRole('heading', { name: 'Ask shoppers to sign in' })).toBeVisible();
  await expect(stranger.getByText('Protection is removed')).toBeVisible();
  for (const hidden of [secret, 'Between us', 'fingerprint', '/changes/']) expect(sent).not.toContain(hidden);
  await expect(stranger.getByRole('link')).toHaveCount(0);
  await expect(stranger.locator('meta[name=robots]')).toHaveAttribute('content', /noindex/);
  await expectAccessibleAnywhere(stranger);

  await press(author, 'Revoke');
  await expect(author.getByRole('list', { name: 'Share links' })).toContainText('Revoked');
  expect((await stranger.reload()).status()).toBe(404);
  await expect(stranger.getByText('This link does not work')).toBeVisible();
  await expectAccessible(stranger);
  await context.close();
});

test('a classic load balancer takes its first stage, in an emergency', async ({ author, plumbline }) => {
  await openLoadBalancer(author, 'blog');
  await author.goto(`${author.url()}/migrate`);
  await confirm(author, 'Propose this stage', 'Propose change');
  await changeUrlOf(author);
  await answer(author, 'Apply in an emergency', 'Why can it not wait?', 'Nobody else is awake.', 'Apply now');
  await expect(author.getByText('Applied and read back')).toBeVisible();
  await expect(author.getByText(/applied this in an emergency/)).toBeVisible();
  expect((await live(plumbline, 'backendServices', 'blog')).externalManagedMigrationState).toBe('PREPARE');
  await author.getByRole('link', { name: 'Back to the migration' }).click();
  await expect(author.locator('[aria-current=step]')).toContainText('Prepare the backend services');
  await expectAccessible(author);
});

test(
  'a change that stops traffic offers to keep the address, and asks for the name',
  { tag: '@full' },
  async ({ author, reviewer, plumbline }) => {
    const rule = {
      kind: 'compute#forwardingRule',
      selfLink: link('forwardingRules', 'blog-old'),
      loadBalancingScheme: 'EXTERNAL',
      portRange: '80',
      target: link('targetHttpProxies', 'blog-redirect'),
    };
    await approveAndApply(
      reviewer,
      await proposeEdit(author, 'blog', 'Add a frontend', (_find, all) => all.push(rule)),
    );
    const { IPAddress } = await live(plumbline, 'forwardingRules', 'blog-old');
    const url = await proposeEdit(author, 'blog', 'Move to port 8080', (find) => {
      find('forwardingRules', 'blog-old').portRange = '8080';
    });
    await expectAccessible(author);
    await press(author, `Reserve ${IPAddress} first`);
    await expect(region(author, 'What this does')).toContainText('The address stays the same.');

    await reviewer.goto(url);
    await confirm(reviewer, 'Approve');
    await press(reviewer, 'Apply');
    const dialog = reviewer.getByRole('dialog');
    await field(dialog, 'Type blog to confirm').fill('yes');
    await press(dialog, 'Apply');
    await expect(dialog.getByRole('alert')).toContainText('type the load balancer’s name');
    await expectAccessible(reviewer);
    await field(dialog, 'Type blog to confirm').fill('blog');
    await press(dialog, 'Apply');
    await expect(reviewer.getByText('Applied and read back')).toBeVisible();
  },
);

test(
  'a drain shows its risks as it is typed, and its apply stops when what remains goes down',
  { tag: '@full' },
  async ({ author, reviewer, plumbline }) => {
    await edit(author, 'shop');
    await expect(region(author, 'Risks')).toContainText('None found');
    await editYaml(author, (text) => {
      const document = load(text);
      const web = document.resources.find(({ selfLink }) =>
        selfLink.endsWith(link('backendServices', 'shop-web')),
      );
      web.backends.find(({ group }) => group.endsWith('shop-europe')).capacityScaler = 0;
      delete web.securityPolicy;
      return dump(document);
    });
    await expect(region(author, 'Risks')).toContainText(
      /loses its Cloud Armor policy[^]*no capacity left in europe-west1/,
    );
    await reviewer.goto(await propose(author, 'Drain Europe'));
    await expect(region(reviewer, 'Live status')).toContainText('3 of 3 remaining instances are healthy');
    await confirm(reviewer, 'Approve');
    await expect(reviewer.getByText('Acknowledged 1 risk')).toBeVisible();

    const target = 'projects/plumbline-sandbox/zones/us-central1-a/instanceGroups/shop-us';
    await plumbline.cloud.control('health', { target, state: 'UNHEALTHY' });
    await press(reviewer, 'Apply');
    await press(reviewer.getByRole('dialog'), 'Apply');
    await expect(reviewer.getByRole('dialog')).toContainText('0 of 3 remaining instances are healthy');
    await reviewer.keyboard.press('Escape');
    await expect(region(reviewer, 'Live status')).toContainText('Traffic stops');
    await expectAccessible(reviewer);
    await plumbline.cloud.control('health', { target, state: 'HEALTHY' });
    await press(reviewer, 'Check again');
    await expect(region(reviewer, 'Live status')).toContainText('3 of 3');

    await reviewer.goto('/changes');
    await field(reviewer.getByRole('main'), 'Risk').selectOption('Protection is removed');
    await press(reviewer.getByRole('main'), 'Search');
    await expect(reviewer).toHaveURL(/risk=protection-removed/);
    await expect(reviewer.getByRole('row', { name: /Drain Europe.*Capacity drops/ })).toBeVisible();
  },
);
