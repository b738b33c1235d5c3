// node scripts/run-bundled.mjs FILE [its arguments]: runs a test program that uses the console's services.
// tsx would do, but it unwraps the default export that Google's client is loaded by.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { inRoot } from './run.mjs';

const [main] = process.argv.splice(2, 1);
const outdir = inRoot('node_modules/.cache', path.dirname(main));

await build({
  // A program may start others, which lie beside it.
  entryPoints: [inRoot(main), inRoot(path.dirname(main), '*-process.ts')],
  outdir,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  logLevel: 'error',
});
await import(pathToFileURL(path.join(outdir, `${path.basename(main, '.ts')}.mjs`)));
