// Fails and kills an apply at every step. `--sample N` runs N of the cases, chosen by `--seed`.
import { build } from 'esbuild';
import { generatePrismaClient, inRoot, node } from './run.mjs';

const outdir = inRoot('node_modules/.cache/faults');

generatePrismaClient();
await build({
  entryPoints: [inRoot('test/faults/matrix.ts'), inRoot('test/faults/console-process.ts')],
  outdir,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
});
node(`${outdir}/matrix.mjs`, ...process.argv.slice(2));
