import { Option, type Command } from 'commander';
import { prints } from './outcome';

/** The commands that run a console, or work on its database. */
export function addOperatorCommands(program: Command): void {
  program
    .command('serve')
    .description('run the console and its jobs')
    .option('--port <number>', 'overrides PORT, which defaults to 3000')
    .addOption(new Option('--only <part>', 'run one part; needs DATABASE_URL').choices(['web', 'jobs']))
    .action(async (options, command: Command) => {
      if (program.opts().json) command.error('error: serve has no result to print as JSON');
      await (await import('./commands/serve')).serve(options);
    });

  program
    .command('admin')
    .description('administrators, on a stopped console’s database')
    .command('create')
    .description('create an administrator, or let a locked-out one back in with a new password')
    .requiredOption('--email <address>', 'the address to sign in with')
    .option('--name <name>', 'the name that colleagues see')
    .option(
      '--password-stdin',
      'read the password from standard input; otherwise one is generated and printed',
    )
    .action(prints(async () => (await import('./commands/operator/accounts')).createAdministrator));

  program
    .command('token')
    .description('API tokens, on a stopped console’s database')
    .command('create')
    .description('print a new API token')
    .option('--email <address>', 'its owner; needed unless there is exactly one administrator')
    .addOption(
      new Option(
        '--console',
        'make a console token, which belongs to no person and cannot approve; for pipelines',
      ).conflicts('email'),
    )
    .option('--name <name>', 'a name that says what uses it', 'Command line')
    .option(
      '--role <role>',
      'the most it may do: viewer, editor, approver or administrator (the default); with --console, viewer (the default) or editor',
    )
    .option('--project <id...>', 'limit it to these projects; with --console, ID=ROLE gives one its own role')
    .option('--days <number>', 'how long it lasts', '90')
    .action(prints(async () => (await import('./commands/operator/accounts')).createToken));

  program
    .command('backup')
    .description(
      'write the whole database to a file: through the console if PLUMBLINE_TOKEN is set, otherwise directly',
    )
    .argument('[file]', 'defaults to a name with the time in it')
    .action(prints(async () => (await import('./commands/operator/storage')).backup));

  program
    .command('restore')
    .description('load a backup into a stopped console’s database, embedded or PostgreSQL')
    .argument('<file>')
    .option('--replace', 'overwrite a database that is not empty; a copy of it is kept')
    .option(
      '--keep-access',
      'keep accounts, tokens and share links working, as for a move; any that were revoked after the backup work again',
    )
    .action(prints(async () => (await import('./commands/operator/storage')).restore));

  program
    .command('key')
    .description('the key that encrypts secrets')
    .command('rotate')
    .description('encrypt every secret with a new key, or with the first in PLUMBLINE_SECRET_KEY')
    .action(prints(async () => (await import('./commands/operator/storage')).rotate));

  program
    .command('doctor')
    .description('check the settings, the database, the key and each project’s connection')
    .action(prints(async () => (await import('./commands/operator/doctor')).doctor));
}
