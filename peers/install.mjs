// Installs the real clients from conda-forge, once, into a cache outside the project.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fail, run } from '../scripts/run.mjs';

/** The tables in lib/formats are checked against these versions. */
const ENVIRONMENTS = {
  env: ['opentofu=1.11', 'terraform-provider-google=7.33', 'google-cloud-sdk=588'],
  ans: ['ansible=13.4', 'google-auth', 'requests'],
};

export const isInstalled = (program) => !spawnSync(program, ['--version'], { stdio: 'ignore' }).error;

/** Gives the folder that holds them. */
export function installClients() {
  const cache = process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache');
  const folder = path.join(cache, 'plumbline-peers');
  for (const [name, packages] of Object.entries(ENVIRONMENTS)) {
    const prefix = path.join(folder, name);
    const stamp = path.join(prefix, 'installed');
    if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === packages.join(' ')) continue;
    if (!isInstalled('micromamba'))
      fail(
        'These tests need micromamba on the PATH: see https://mamba.readthedocs.io for its one-line installer.',
      );
    console.log(`Installing ${packages.join(', ')}…`);
    fs.rmSync(prefix, { recursive: true, force: true });
    run('micromamba', [
      'create',
      '-qy',
      '-p',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    ]);
    fs.writeFileSync(stamp, packages.join(' '));
  }
  return folder;
}
