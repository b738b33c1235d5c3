// node scripts/with-postgres.mjs COMMAND...: runs tests with a PostgreSQL server in the place of the embedded database.
import { startPostgres } from './postgres.mjs';
import { run } from './run.mjs';

const [command, ...args] = process.argv.slice(2);
const postgres = await startPostgres();
process.on('exit', postgres.remove);
// Ctrl-C ends the command, and this script then ends in the usual way.
process.on('SIGINT', () => undefined);
run(command, args, { env: { ...process.env, PLUMBLINE_TEST_DATABASE_URL: postgres.url } });
