import fs from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';

// The shell is Chromium without its own interface, and starts a page sooner.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

/** The browser for the tests: CHROMIUM_PATH, else one on the PATH, else Playwright's own. */
export function findBrowser() {
  const { CHROMIUM_PATH, PATH = '' } = process.env;
  const onPath = NAMES.flatMap((name) => PATH.split(path.delimiter).map((folder) => path.join(folder, name)));
  return (CHROMIUM_PATH ? [CHROMIUM_PATH] : [...onPath, chromium.executablePath()]).find(fs.existsSync);
}
