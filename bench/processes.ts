import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { chromium } from 'playwright';
import config from '../playwright.config.js';
import { computeApi } from '../test/compute-api';
import { freePort, startPostgres } from '../scripts/postgres.mjs';

export const LATENCY_MS = 50;
const BIN = path.resolve('dist/cli/plumbline.js');
const ADMINISTRATOR = { email: 'bench@example.com', password: 'only-for-the-benchmark' };

const running = [];

export const stopLater = (stop) => running.push(stop);

let stopping = Promise.resolve();

/** Also stops what is started meanwhile. A second call waits for the first. */
export const stopAll = () =>
  (stopping = stopping.then(async () => {
    while (running.length > 0) await running.pop()();
  }));

// The servers are in process groups of their own, where no signal to the benchmark reaches them.
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => stopAll().finally(() => process.exit(128 + os.constants.signals[signal])));

export const scratchFolder = () => fs.mkdtempSync(path.join(process.env.PEERS_SCRATCH, 'bench-'));

export function scratchFile(value) {
  const file = path.join(scratchFolder(), 'resources.json');
  fs.writeFileSync(file, JSON.stringify(value));
  return file;
}

/** Gives what the built command prints. */
export async function plumbline(args, env = {}, input = '') {
  const call = promisify(execFile)(process.execPath, [BIN, ...args], { env, maxBuffer: 2 ** 29 });
  call.child.stdin.end(input);
  return (await call).stdout;
}

export async function until(holds, everyMs = 20, patienceMs = 180_000) {
  const deadline = Date.now() + patienceMs;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${holds}`);
    await sleep(everyMs);
  }
}

export const answers = (url) =>
  fetch(url).then(
    ({ ok }) => ok,
    () => false,
  );

/** Starts Node in a process group of its own, and stops all of that later. */
export function startNode(args, env) {
  const child = spawn(process.execPath, args, {
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
    detached: true,
  });
  const exited = once(child, 'exit');
  async function stop() {
    if (child.exitCode === null && !child.signalCode) process.kill(-child.pid, 'SIGTERM');
    await exited;
  }
  stopLater(stop);
  return { pid: child.pid, stop };
}

export async function startEmulator(
  resources = [],
  { latencyMs = LATENCY_MS, operationMs = 0, port = 0 } = {},
) {
  port ||= await freePort();
  const load = resources.length > 0 ? ['--load', scratchFile(resources)] : [];
  const options = ['--port', port, '--latency', latencyMs, '--operation-time', operationMs].map(String);
  const { stop } = startNode([BIN, 'emulator', ...options, ...load], {});
  const url = `http://127.0.0.1:${port}`;
  await until(() => answers(`${url}/_emulator/stats`));
  const requests = async () => (await (await fetch(`${url}/_emulator/stats`)).json()).requests;
  return { url, port, stop, requests, ...computeApi(url) };
}

export async function postgres() {
  const server = await startPostgres({ durable: true });
  stopLater(server.remove);
  return server.url;
}

/** Only the scans that the benchmark asks for, so that it counts their requests alone. */
export const ON_DEMAND = {
  PLUMBLINE_OPERATION_POLL_SECONDS: '3600',
  PLUMBLINE_SCAN_INTERVAL_SECONDS: '86400',
};

/** The production build, with an administrator, connected to an emulator. */
export async function startConsole(emulator, settings = {}) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = {
    PORT: String(port),
    PLUMBLINE_DATA_DIR: scratchFolder(),
    PLUMBLINE_COMPUTE_ENDPOINT: emulator.url,
    PLUMBLINE_SANDBOX_STORY: 'false',
    PLUMBLINE_LOG_LEVEL: 'error',
    ...settings,
  };
  await plumbline(
    ['admin', 'create', '--email', ADMINISTRATOR.email, '--password-stdin'],
    env,
    ADMINISTRATOR.password,
  );
  const token = (await plumbline(['token', 'create'], env)).trim();

  async function api(method, address, body?) {
    const headers = { authorization: `Bearer ${token}` };
    const reply = await fetch(`${url}/api/v1${address}`, { method, headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${method} ${address}: ${await reply.text()}`);
    return reply.status === 204 ? undefined : reply.json();
  }
  const server = {
    url,
    env,
    api,
    pid: 0,
    stop: async () => {},
    /** Also starts it again, with the memory of a console that has only just come up. */
    async start() {
      await server.stop();
      Object.assign(server, startNode([BIN, 'serve'], env));
      await until(() => answers(`${url}/healthz`));
    },
    /** A second console with the same settings, which needs PostgreSQL. */
    async startAnother() {
      const PORT = String(await freePort());
      const another = startNode([BIN, 'serve'], { ...env, PORT });
      await until(() => answers(`http://127.0.0.1:${PORT}/healthz`));
      return another;
    },
    /** Connects a project, and manages all that is in it. */
    async adopt(name) {
      const { id } = await api('POST', '/projects', {
        name,
        connection: 'endpoint',
        approvalsNeeded: 0,
        watch: false,
      });
      const { ids, refused } = await api('POST', `/projects/${id}/adopt-all`, { mode: 'managed' });
      if (refused.length > 0) throw new Error(refused[0].message);
      return { id, loadBalancerIds: ids };
    },
    /** A page in Chromium, signed in. */
    async signIn() {
      const browser = await chromium.launch({ ...config.use.launchOptions, handleSIGINT: false });
      stopLater(() => browser.close());
      const page = await browser.newPage({ baseURL: url, viewport: { width: 1440, height: 1000 } });
      await page.goto('/', { waitUntil: 'networkidle' });
      await page.getByLabel('Email address').fill(ADMINISTRATOR.email);
      await page.getByLabel('Password', { exact: true }).fill(ADMINISTRATOR.password);
      await page.getByRole('button', { name: 'Sign in', exact: true }).click();
      await page.waitForURL('/load-balancers');
      return page;
    },
  };
  await server.start();
  return server;
}
