// A PostgreSQL server for tests, in a temporary folder, on loopback.
import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';

/** Debian keeps the server's programs off the PATH. */
const programs = [
  ...(fs.existsSync('/usr/lib/postgresql') ? fs.readdirSync('/usr/lib/postgresql') : []).map(
    (version) => `/usr/lib/postgresql/${version}/bin`,
  ),
  ...process.env.PATH.split(path.delimiter),
].find((folder) => fs.existsSync(path.join(folder, 'initdb')));

/** In CI nothing is skipped: a missing server fails the tests that need one. */
export const skipsPostgres = !programs && !process.env.CI;

/** From below the range that the system hands to outgoing connections, which could take it before it is used. */
export async function freePort() {
  const port = randomInt(20_000, 32_000);
  const server = net.createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch (error) {
    if (error.code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(server.close(), 'close');
  return port;
}

/** PostgreSQL refuses to run as root. */
function owner() {
  const idOf = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  return process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
}

/** `url` is a database whose owner is no superuser, as on Cloud SQL, but may create others. */
export async function startPostgres({ durable = false } = {}) {
  if (!programs) throw new Error('These tests need PostgreSQL: install it (apt-get install postgresql).');
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'plumbline-postgres-'));
  const user = owner();
  if (user) fs.chownSync(folder, user.uid, user.gid);
  const port = await freePort();
  const env = { PGDATA: 'data', PGHOST: '127.0.0.1', PGPORT: String(port), PGUSER: 'postgres', LC_ALL: 'C' };
  const run = (program, ...args) =>
    execFileSync(path.join(programs, program), args, { ...user, cwd: folder, env, stdio: 'pipe' });
  const options = `-c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=${durable}`;
  const start = () => run('pg_ctl', 'start', '--log=log', `--options=${options}`);
  const crash = () => run('pg_ctl', 'stop', '--mode=immediate');

  run('initdb', '--username=postgres', '--auth=trust', '--encoding=UTF8', '--no-sync');
  start();
  run('createuser', '--createdb', 'plumbline');
  run('createdb', '--owner=plumbline', 'plumbline');
  return {
    url: `postgresql://plumbline@127.0.0.1:${port}/plumbline`,
    start,
    crash,
    remove() {
      if (fs.existsSync(path.join(folder, 'data/postmaster.pid'))) crash();
      fs.rmSync(folder, { recursive: true });
    },
  };
}
