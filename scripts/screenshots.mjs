// Retakes the manual's pictures, in a new sandbox.
import { chromium } from 'playwright';
import { edit } from '../e2e/editor-steps.ts';
import { press } from '../e2e/fixtures.ts';
import { startConsole } from '../e2e/running-console.ts';
import config from '../playwright.config.js';

const running = await startConsole({ PLUMBLINE_SANDBOX_STORY: 'true' });
const browser = await chromium.launch(config.use.launchOptions);
try {
  const page = await browser.newPage({ baseURL: running.url, viewport: { width: 1440, height: 900 } });
  async function take(name) {
    await page.mouse.move(0, 0);
    await page.waitForLoadState('networkidle');
    await page.screenshot({ path: `docs/images/${name}.png`, animations: 'disabled' });
  }
  await page.goto('/');
  await press(page, 'Open the sandbox');
  await page.waitForURL('/load-balancers');

  await page.goto('/changes');
  await page.getByRole('link', { name: /^Send 10%/ }).click();
  await page.getByRole('region', { name: 'Traffic impact' }).waitFor();
  await take('review');
  await page.goto('/drift');
  await take('drift');
  await edit(page, 'shop');
  await take('editor');
} finally {
  await browser.close();
  await running.remove();
}
