import type { Command } from 'commander';
import { prints } from './outcome';
import { TIME_ZONE } from './window-commands';

const NAME = 'a load balancer’s name or id';
const PROJECT = ['--project <id>', 'the Google Cloud project; needed if there are several'] as const;
const REASON = ['--reason <text>', 'the reason, for the audit log'] as const;
const ACKNOWLEDGE = ['--acknowledge <ids>', 'the risks that you accept, as "show" names them'] as const;
const WAIT = ['--wait', 'wait for its end; exit 1 unless it ends as you asked'] as const;

const load = () => import('./commands/remote/rollouts');

export function addRolloutCommands(rollout: Command): void {
  const proposing = (name: string, description: string): Command =>
    rollout
      .command(name)
      .description(description)
      .argument('<name>', NAME)
      .option(...PROJECT)
      .option('--title <text>', 'the rollout’s title')
      .option('--description <text>', 'the reason, for the reviewer')
      .option('--ticket <text>', 'its ticket');
  const one = (name: string, description: string): Command =>
    rollout.command(name).description(description).argument('<rollout>', 'a rollout’s id, or its link');

  rollout
    .command('list')
    .description('list open rollouts')
    .option('--project <id>', 'only this Google Cloud project')
    .option('--all', 'include rollouts that have ended')
    .action(prints(async () => (await load()).list));
  rollout
    .command('routes')
    .description('list the routes of a load balancer')
    .argument('<name>', NAME)
    .option(...PROJECT)
    .action(prints(async () => (await load()).routes));
  proposing('propose', 'propose to move a route to a new service, and print the review link')
    .requiredOption('--to <service>', 'the new backend service')
    .option('--route <route>', 'as "routes" names it; needed if there are several')
    .option('--url-map <name>', 'needed where two maps have such a route')
    .option('--stages <stages>', 'each as PERCENT:MINUTES or PERCENT:manual', '5:10,25:10,100:10')
    .action(prints(async () => (await load()).propose));
  proposing('migrate', 'propose all stages from a classic load balancer to global external')
    .option('--shares <percents>', 'the shares to test with, with commas between', '10')
    .option('--minutes <minutes>', 'how long to check each stage, or "manual"', '10')
    .action(prints(async () => (await load()).migrate));
  one('show', 'print its stages, its rollback plan and its verdict')
    .option('--wait', 'wait for its end; exit 1 unless it finishes')
    .action(prints(async () => (await load()).show));
  one('approve', 'approve somebody else’s rollout')
    .option(...ACKNOWLEDGE)
    .option('--comment <text>', 'a comment')
    .action(prints(async () => (await load()).approve));
  one('start', 'start an approved rollout')
    .option(...ACKNOWLEDGE)
    .option('--at <time>', 'start it then, such as "2026-01-31 22:00"')
    .option(...TIME_ZONE)
    .option(...WAIT)
    .action(prints(async () => (await load()).start));
  one('unschedule', 'cancel the time that "start --at" set').action(
    prints(async () => (await load()).unschedule),
  );
  one('next', 'continue to the next stage, or finish after the last')
    .option('--from <stage>', 'the stage that you read; it refuses if another is live')
    .option(REASON[0], 'needed unless the stage is fine')
    .action(prints(async () => (await load()).next));
  one('pause', 'start no further stage')
    .option(...REASON)
    .action(prints(async () => (await load()).acting('pause')));
  one('resume', 'continue after a pause').action(prints(async () => (await load()).acting('resume')));
  one('abort', 'stop it and roll it back')
    .option(...REASON)
    .option(...WAIT)
    .action(prints(async () => (await load()).abort));
  one('withdraw', 'end it, and leave requests where they are').action(
    prints(async () => (await load()).acting('withdraw')),
  );
}
