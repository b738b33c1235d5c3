import fs from 'node:fs';
import path from 'node:path';
import lockfile from 'proper-lockfile';

const { version } = JSON.parse(fs.readFileSync('node_modules/@electric-sql/pglite/package.json', 'utf8'));
const CACHE = path.resolve('node_modules/.cache/plumbline');
const TEMPLATE = path.join(CACHE, `pglite-${version}`);

/** Making an embedded database takes longer than most test files, so one is made and copied. It has no tables. */
export async function copyEmptyDatabase(folder) {
  if (!fs.existsSync(TEMPLATE)) await makeTemplate();
  fs.cpSync(TEMPLATE, folder, { recursive: true });
}

async function makeTemplate() {
  fs.mkdirSync(CACHE, { recursive: true });
  const unlock = await lockfile.lock(CACHE, { stale: 120_000, retries: { retries: 300, maxTimeout: 1_000 } });
  try {
    if (fs.existsSync(TEMPLATE)) return;
    const { PGlite } = await import('@electric-sql/pglite');
    const unfinished = fs.mkdtempSync(`${TEMPLATE}-`);
    await (await PGlite.create(unfinished)).close();
    fs.renameSync(unfinished, TEMPLATE);
  } finally {
    await unlock();
  }
}
