// `check` exits with 2 if the migrations don't add up to the schema; `new NAME` writes the one that is missing.
// Prisma's own `migrate` needs a native engine, so this calls the WebAssembly one. It warns of no data loss:
// read the SQL.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { PGlite } from '@electric-sql/pglite';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import { PrismaPGlite } from 'pglite-prisma-adapter';

const FOLDER = 'prisma/migrations';

async function startEngine(files) {
  const script = fileURLToPath(import.meta.resolve('@prisma/schema-engine-wasm/schema_engine_bg'));
  const { instance } = await WebAssembly.instantiate(fs.readFileSync(script.replace(/js$/, 'wasm')), {
    './schema_engine_bg.js': bindings,
  });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
  const factory = new PrismaPGlite(await PGlite.create());
  // The empty in-memory database serves as the shadow too.
  factory.connectToShadowDb = () => factory.connect();
  const adapter = bindMigrationAwareSqlAdapterFactory(factory);
  const datamodels = files.map(({ path, content }) => [path, content]);
  return bindings.SchemaEngine.new({ datamodels }, () => {}, adapter);
}

function readMigrations() {
  const names = fs.readdirSync(FOLDER).filter((name) => /^\d/.test(name));
  return names.sort().map((path) => {
    const value = fs.readFileSync(`${FOLDER}/${path}/migration.sql`, 'utf8');
    return { path, migrationFile: { path: 'migration.sql', content: { tag: 'ok', value } } };
  });
}

const [command, name] = process.argv.slice(2);
if (command !== 'check' && !(command === 'new' && /^\w+$/.test(name ?? ''))) {
  console.error('Usage: node scripts/migration.mjs check | new NAME');
  process.exit(1);
}

const files = fs
  .readdirSync('prisma')
  .filter((path) => path.endsWith('.prisma'))
  .map((path) => ({ path, content: fs.readFileSync(`prisma/${path}`, 'utf8') }));
const engine = await startEngine(files);
const { exitCode, stdout: sql } = await engine.diff({
  from: {
    tag: 'migrations',
    baseDir: FOLDER,
    shadowDbInitScript: '',
    migrationDirectories: readMigrations(),
    lockfile: { path: 'migration_lock.toml', content: 'provider = "postgresql"' },
  },
  to: { tag: 'schemaDatamodel', files },
  script: true,
  exitCode: true,
  filters: { externalTables: [], externalEnums: [] },
});

if (!exitCode) console.log('The migrations match the schema.');
else if (command === 'check') console.error(`The migrations lack this:\n\n${sql}`);
else {
  const folder = `${FOLDER}/${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`;
  fs.mkdirSync(folder);
  fs.writeFileSync(`${folder}/migration.sql`, sql);
  console.log(`Wrote ${folder}/migration.sql`);
}
process.exit(command === 'check' ? exitCode : 0);
