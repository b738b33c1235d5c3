// npm run bench [-- --check] [--json] [--only NAME,…] [--projects N]: see docs/performance.md.
import { obstacle, runIsolated } from '../peers/isolate.mjs';
import { findBrowser } from '../scripts/browser.mjs';
import { fail } from '../scripts/run.mjs';

const reason = obstacle();
if (reason) fail(`The benchmark runs the real OpenTofu, and cannot here: ${reason}.`);
runIsolated(['--import', 'tsx', 'bench/main.ts', ...process.argv.slice(2)], {
  CHROMIUM_PATH: findBrowser(),
  npm_execpath: process.env.npm_execpath,
  PLUMBLINE_CORPUS: process.env.PLUMBLINE_CORPUS,
});
