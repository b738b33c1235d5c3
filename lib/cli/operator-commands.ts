import type { Command } from 'commander';
import type { Print } from './outcome';

/** The commands that run a console, or work on its database. */
export function addOperatorCommands(program: Command, print: Print): void {
  program
    .command('serve')
    .description('run the console and its jobs')
    .option('--port <number>', 'in the place of PORT, which defaults to 3000')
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
    .option('--password-stdin', 'read the password from standard input; otherwise one is made up and printed')
    .action(async (options) =>
      print(await (await import('./commands/operator/accounts')).createAdministrator(options)),
    );

  program
    .command('token')
    .description('API tokens, on a stopped console’s database')
    .command('create')
    .description('print a new API token')
    .option('--email <address>', 'its owner; needed unless there is exactly one administrator')
    .option('--name <name>', 'what uses it', 'Command line')
    .option('--role <role>', 'the most it may do: viewer, editor, approver or administrator', 'administrator')
    .option('--project <id...>', 'limit it to these projects')
    .option('--days <number>', 'how long it lasts', '90')
    .action(async (options) =>
      print(await (await import('./commands/operator/accounts')).createToken(options)),
    );
}
