// From a fresh clone to a running console. The server runs in this process, so that signals reach it.
import { node } from './run.mjs';

node('scripts/build.mjs', '--if-stale');
process.argv.splice(2, 0, 'serve');
await import('../dist/cli/plumbline.js');
