import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { temporaryFolder } from '@/test/storage';
import { lockFolder } from './folder-lock';

const HOLD = `const { lockFolder } = await import('./lib/db/folder-lock.ts');
  await lockFolder(process.argv[1], () => process.exit(1));
  console.log('locked');
  setInterval(() => {}, 1000);`;

it('refuses a second process, and lets one in after the first is killed', async () => {
  const folder = temporaryFolder();
  const holder = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', HOLD, folder]);
  onTestFinished(() => {
    holder.kill('SIGKILL');
    fs.rmSync(folder, { recursive: true });
  });
  await once(holder.stdout, 'data');
  const lock = () => lockFolder(folder, () => expect.unreachable('The lock was lost.'));
  await expect(lock()).rejects.toThrow(`Another Plumbline (process ${holder.pid} on`);

  holder.kill('SIGKILL');
  await once(holder, 'exit');
  const release = await lock();
  await release();
  expect(fs.readdirSync(folder)).toEqual([]);
});
