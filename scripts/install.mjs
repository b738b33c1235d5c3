// Importing this installs the packages, unless they already match the lock file.
import fs from 'node:fs';
import { fail, inRoot, readJson, run } from './run.mjs';

const INSTALLED = 'node_modules/.package-lock.json';

function isInstalled() {
  if (!fs.existsSync(inRoot(INSTALLED))) return false;
  const installed = readJson(INSTALLED).packages;
  return Object.entries(readJson('package-lock.json').packages).every(
    ([folder, { version, optional }]) => folder === '' || optional || installed[folder]?.version === version,
  );
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19))
  fail(`Plumbline needs Node 20.19 or later, and this is ${process.versions.node}.`);

if (!isInstalled()) {
  console.log('Installing packages…');
  // No package needs its install script, and Prisma's would download an engine that is never used.
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  run('npm', ['ci', ...flags], { shell: process.platform === 'win32' });
}
