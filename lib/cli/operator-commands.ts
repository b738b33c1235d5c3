import type { Command } from 'commander';
import type { Print } from './outcome';

/** The commands that run a console, or work on its database. */
export function addOperatorCommands(program: Command, _print: Print): void {
  program
    .command('serve')
    .description('run the console and its jobs')
    .option('--port <number>', 'in the place of PORT, which defaults to 3000')
    .action(async (options, command: Command) => {
      if (program.opts().json) command.error('error: serve has no result to print as JSON');
      await (await import('./commands/serve')).serve(options);
    });
}
