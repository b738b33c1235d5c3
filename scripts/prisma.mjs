// Runs Prisma's command line. `generate`, `validate` and `format` never use the native schema engine,
// and naming any existing file as that engine stops Prisma from downloading it.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const env = {
  ...process.env,
  CHECKPOINT_DISABLE: '1',
  PRISMA_SCHEMA_ENGINE_BINARY: fileURLToPath(import.meta.url),
};
const command = ['node_modules/prisma/build/index.js', ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, command, { env, stdio: 'inherit' }).status ?? 1);
