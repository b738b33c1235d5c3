import type { Command } from 'commander';
import { prints } from './outcome';
import { TIME_ZONE } from './window-commands';

const ACKNOWLEDGE = ['--acknowledge <ids>', 'the risks that you accept, as "show" names them'] as const;

const load = () => import('./commands/remote/batches');

export function addBatchCommands(batch: Command): void {
  const one = (name: string, description: string): Command =>
    batch.command(name).description(description).argument('<batch>', 'a batch’s id, or its link');

  batch
    .command('list')
    .description('list open batches')
    .option('--project <id>', 'only this Google Cloud project')
    .action(prints(async () => (await load()).list));
  one('show', 'print its changes and their risks').action(prints(async () => (await load()).show));
  one('approve', 'approve somebody else’s batch')
    .option(...ACKNOWLEDGE)
    .option('--comment <text>', 'a comment')
    .action(prints(async () => (await load()).approve));
  one('apply', 'start an approved batch, and return')
    .option(...ACKNOWLEDGE)
    .option('--at <time>', 'start it then, such as "2026-01-31 22:00"')
    .option(...TIME_ZONE)
    .action(prints(async () => (await load()).apply));
  one('unschedule', 'cancel the time that "apply --at" set').action(
    prints(async () => (await load()).unschedule),
  );
  one('resume', 'continue a batch that has stopped')
    .option('--skip', 'leave out the change that stopped it')
    .action(prints(async () => (await load()).resume));
  one('withdraw', 'start no more of its changes').action(prints(async () => (await load()).withdraw));
}
