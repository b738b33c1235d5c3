import { defineConfig } from '@playwright/test';
import { findBrowser } from './scripts/browser.mjs';

// There is no webServer: the fixtures start the built command themselves, and restart it where a test needs that.
export default defineConfig({
  testDir: 'e2e',
  workers: 3,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 360_000,
  expect: { timeout: 40_000 },
  use: {
    actionTimeout: 40_000,
    // With no GPU, a spinner keeps a core busy.
    reducedMotion: 'reduce',
    // A trace slows every test: ask for one with `--trace on`.
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: findBrowser(),
      args: [
        '--disable-gpu',
        '--disable-quic',
        '--no-first-run',
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
      ],
    },
  },
});
