// What the other scripts share. It imports no package, since it runs before any is installed.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const inRoot = (...parts) => path.resolve(root, ...parts);
export const readJson = (file) => JSON.parse(fs.readFileSync(inRoot(file), 'utf8'));

process.env.NEXT_TELEMETRY_DISABLED = '1';

export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a program in the project's folder. If it fails, so does the script. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) fail(`${command} could not be run: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

export const node = (script, ...args) => run(process.execPath, [script, ...args]);

export const NEXT = 'node_modules/next/dist/bin/next';

export const generatePrismaClient = () => node('scripts/prisma.mjs', 'generate', '--schema', 'prisma');

/** Every file and link in a folder, without following links. */
export const filesIn = (folder) =>
  fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const child = path.join(folder, entry.name);
    return entry.isDirectory() ? filesIn(child) : [child];
  });
