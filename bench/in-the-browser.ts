import { gzipSync } from 'node:zlib';
import { field, openSection } from '../e2e/editor-steps';
import { chain, linkTo, PROJECT } from './estate';
import { atMost, percentile, spreadOf } from './measure';
import { ON_DEMAND, startConsole, startEmulator } from './processes';

export async function* inTheBrowser() {
  const server = await startConsole(await startEmulator(), ON_DEMAND);
  const project = await server.adopt(PROJECT);
  const page = await server.signIn();

  // Routing turns the browser's cache off.
  await page.route('**/*.js*', (route) => route.continue());
  const scripts = [];
  page.on('response', (reply) => reply.request().resourceType() === 'script' && scripts.push(reply.body()));
  await page.goto('/drift', { waitUntil: 'networkidle' });
  const bytes = (await Promise.all(scripts)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  page.removeAllListeners('response');
  yield {
    work: 'JavaScript on the dashboard’s first load',
    targets: [atMost('Compressed with gzip', bytes / 1000, 200, ' kB')],
  };

  const draft = await server.api('POST', `/projects/${project.id}/drafts`, {
    document: { name: 'many', resources: withRouteRules(1000) },
  });
  await page.goto(`/drafts/${draft.id}`, { waitUntil: 'networkidle' });
  await openSection(page, 'Routing');
  await page.getByText('/page-3/', { exact: false }).first().click();
  const times = await keystrokes(page, field(page.getByRole('dialog'), 'Priority'));
  yield {
    work: 'A keystroke in a route rule, one of 1,000, until its verdict is painted',
    targets: [atMost('95%', percentile(times, 0.95), 50, ' ms')],
    measured: { [`${times.length} keystrokes`]: spreadOf(times) },
  };
}

/** A path matcher takes at most 50 route rules. */
function withRouteRules(count) {
  const resources = chain('many');
  const service = linkTo('backendServices', 'many');
  const names = Array.from({ length: count / 50 }, (_, index) => `host-${index}`);
  const routeRules = Array.from({ length: 50 }, (_, index) => ({
    priority: index < 3 ? index + 1 : (index + 1) * 10,
    matchRules: [{ prefixMatch: `/page-${index}/` }],
    service,
  }));
  Object.assign(resources[2], {
    hostRules: names.map((name) => ({ hosts: [`${name}.example.com`], pathMatcher: name })),
    pathMatchers: names.map((name) => ({ name, defaultService: service, routeRules })),
  });
  return resources;
}

/** Each key turns a free priority into a taken one, or back, so only validation can flip the box's state. */
async function keystrokes(page, box) {
  await box.fill('30');
  await page.waitForTimeout(1_000);
  await page.evaluate(`{
    const box = document.activeElement;
    let pressedAt;
    window.times = [];
    box.addEventListener('keydown', (event) => (pressedAt = event.timeStamp));
    new MutationObserver(() =>
      requestAnimationFrame(() => setTimeout(() => window.times.push(performance.now() - pressedAt))),
    ).observe(box, { attributeFilter: ['aria-invalid'] });
  }`);
  for (let count = 1; count <= 100; count++) {
    await page.keyboard.press(count % 2 ? 'Backspace' : '0');
    await page.waitForFunction((wanted) => window['times'].length >= wanted, count);
    await page.waitForTimeout(100);
  }
  return page.evaluate('window.times');
}
