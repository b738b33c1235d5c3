import path from 'node:path';
import { freePort } from '../scripts/postgres.mjs';
import { atMost, measure } from './measure';
import { answers, scratchFolder, startNode, until } from './processes';
import fs from 'node:fs';

export async function* starting() {
  const port = await freePort();
  const dataDir = scratchFolder();
  const env = {
    PORT: String(port),
    PLUMBLINE_DATA_DIR: dataDir,
    HOME: dataDir,
    PATH: `${path.dirname(process.execPath)}:${process.env.PATH}`,
    npm_config_update_notifier: 'false',
  };
  let running;
  async function start() {
    running = startNode([process.env.npm_execpath, 'start'], env);
    await until(() => answers(`http://127.0.0.1:${port}/`));
  }
  async function stop() {
    await running.stop();
    await until(() => !fs.readdirSync(dataDir).some((name) => name.includes('lock')));
  }
  await start().then(stop);
  const { ms, least, most, peakMb } = await measure(start, { after: stop });
  yield {
    work: 'Second npm start, to the first page',
    targets: [atMost('Time', ms / 1000, 4, ' s')],
    measured: { Plumbline: { ms, least, most, peakMb } },
  };
}
