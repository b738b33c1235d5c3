import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { expect } from '@playwright/test';
import { computeApi } from '../test/compute-api';

const BIN = path.resolve(JSON.parse(fs.readFileSync('package.json', 'utf8')).bin.plumbline);

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Runs the built command with no setting of the machine's own, and collects what it prints. */
export function runPlumbline(args, settings) {
  const env = { PATH: process.env.PATH, METADATA_SERVER_DETECTION: 'none', ...settings };
  const child = spawn(process.execPath, [BIN, ...args], { env });
  const run = { child, output: '', exited: once(child, 'exit') };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (run.output += text));
  return run;
}

/** The production build on a port and a data folder of its own. */
export async function startConsole(settings = {}) {
  const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), 'plumbline-e2e-'));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const sandboxPort = await freePort();
  let run;

  async function start() {
    run = runPlumbline(['serve', '--port', String(port)], {
      HOME: dataDir,
      PLUMBLINE_DATA_DIR: dataDir,
      PLUMBLINE_SANDBOX_PORT: String(sandboxPort),
      ...settings,
    });
    const health = () =>
      fetch(`${url}/healthz`).then(
        ({ status }) => status,
        () => run.output,
      );
    await expect.poll(health, { timeout: 90_000 }).toBe(200);
  }
  async function stop(signal = 'SIGTERM') {
    run.child.kill(signal);
    await run.exited;
  }

  await start();
  return {
    url,
    dataDir,
    /** The sandbox's Compute API, for acting behind the console's back. */
    cloud: computeApi(`http://127.0.0.1:${sandboxPort}`),
    freePort,
    output: () => run.output,
    async restart(signal) {
      await stop(signal);
      await start();
    },
    async remove() {
      await stop();
      fs.rmSync(dataDir, { recursive: true });
    },
  };
}
