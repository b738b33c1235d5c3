import type { Command } from 'commander';
import { prints } from './outcome';

export const TIME_ZONE = [
  '--time-zone <zone>',
  'such as Europe/Paris; needed unless each time has an offset',
] as const;

const load = () => import('./commands/remote/windows');

const withScope = (command: Command): Command =>
  command
    .option('--project <id>', 'the Google Cloud project; needed if there are several')
    .option('--all-projects', 'every project but the sandbox, also those added later');

/** Freezes, weekly windows and set times. */
export function addWindowCommands(remote: (name: string, description: string) => Command): void {
  remote('unschedule', 'cancel the time that "apply --at" set')
    .argument('<change>', 'a change’s id, or its link')
    .action(prints(async () => (await load()).unschedule));

  remote('windows', 'list freezes and weekly windows; exit 1 if one blocks applies now')
    .option('--project <id>', 'only this Google Cloud project')
    .action(prints(async () => (await load()).listWindows));

  withScope(remote('freeze', 'keep applies from starting'))
    .argument('<reason>', 'the reason, shown to everybody whom it blocks')
    .option('--from <time>', 'such as "2026-01-31 22:00"; without it, from now')
    .option('--until <time>', 'when it ends; without this, it lasts until it is lifted')
    .option(...TIME_ZONE)
    .action(prints(async () => (await load()).freeze));

  remote('edit-freeze', 'change a freeze’s reason or times')
    .argument('<id>', 'as "windows" lists it')
    .option('--reason <text>', 'its new reason')
    .option('--from <time>', 'its new start; empty text starts it now')
    .option('--until <time>', 'its new end; with empty text it lasts until it is lifted')
    .option(...TIME_ZONE)
    .action(prints(async () => (await load()).editFreeze));

  withScope(remote('add-window', 'add a weekly window, outside which no apply starts'))
    .argument('<name>', 'what to call it')
    .requiredOption('--days <days>', 'the days on which it opens, such as mon,tue,wed')
    .requiredOption('--opens <time>', 'such as 22:00')
    .requiredOption('--closes <time>', 'such as 04:00; on the next day if it is not later than --opens')
    .requiredOption(TIME_ZONE[0], 'such as Europe/Paris')
    .action(prints(async () => (await load()).addWindow));

  remote('edit-window', 'change a weekly window’s name, days or hours')
    .argument('<id>', 'as "windows" lists it')
    .option('--name <text>', 'its new name')
    .option('--days <days>', 'the days on which it opens, such as mon,tue,wed')
    .option('--opens <time>', 'such as 22:00')
    .option('--closes <time>', 'such as 04:00; on the next day if it is not later than the opening time')
    .option(TIME_ZONE[0], 'such as Europe/Paris')
    .action(prints(async () => (await load()).editWindow));

  remote('lift', 'lift a freeze, or remove a weekly window')
    .argument('<id>', 'as "windows" lists it')
    .action(prints(async () => (await load()).lift));
}
