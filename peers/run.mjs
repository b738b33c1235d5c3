// node peers/run.mjs [vitest arguments]: the tests with OpenTofu, gcloud and Ansible. Left alone, those look for
// a metadata server, so everything runs in a network namespace that has loopback and nothing else.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fail, node, run } from '../scripts/run.mjs';
import { installClients, isInstalled } from './install.mjs';

const PATH = '/usr/sbin:/usr/bin:/sbin:/bin';

if (!isInstalled('unshare') || !PATH.split(':').some((folder) => fs.existsSync(`${folder}/ip`)))
  fail('These tests need Linux, with unshare and ip: apt-get install util-linux iproute2.');

const clients = installClients();
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'plumbline-peers-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
node('scripts/build-cli.mjs', path.join(scratch, 'cli'));
fs.writeFileSync(path.join(scratch, 'package.json'), '{ "type": "module" }');

const { PLUMBLINE_CORPUS, CI, NO_COLOR } = process.env;
run(
  'unshare',
  [
    ...(process.getuid() === 0 ? ['--net'] : ['--net', '--map-root-user']),
    ...['sh', '-c', 'ip link set lo up && exec "$@"', 'sh', process.execPath],
    ...[
      'node_modules/vitest/vitest.mjs',
      'run',
      '--config',
      'peers/vitest.config.js',
      ...process.argv.slice(2),
    ],
  ],
  {
    env: {
      PATH,
      HOME: scratch,
      PEERS_SCRATCH: scratch,
      PEERS_CLIENTS: clients,
      PLUMBLINE_CORPUS,
      CI,
      NO_COLOR,
    },
  },
);
