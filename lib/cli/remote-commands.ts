import { Option, type Command } from 'commander';
import { ALL_TARGETS } from '@/lib/formats/format';
import { EXPORT_SOURCES } from '@/lib/services/views/exchange';
import { addBatchCommands } from './batch-commands';
import { addOnCallCommands } from './on-call-commands';
import { prints } from './outcome';
import { addRolloutCommands } from './rollout-commands';
import { addRuleCommands } from './rule-commands';
import { addWindowCommands, TIME_ZONE } from './window-commands';

const FILES = 'in any format that convert reads; - for standard input';
const NAME = 'a load balancer’s name or id';
const CHANGE = 'a change’s id, or its link';
const VERSION = [
  '--at-version <number>',
  'the version that you read; needed once a change has been revised',
] as const;
const ACKNOWLEDGE = [
  '--acknowledge <ids>',
  'the risks that you accept, as "show" names them, with commas between',
] as const;
const PROJECT = ['--project <id>', 'the Google Cloud project; needed if there are several'] as const;
const ONLY_PROJECT = ['--project <id>', 'only this Google Cloud project'] as const;
const WHICH = ['--name <name>', 'which load balancer, where the files hold several'] as const;
const TITLE = ['--title <text>', 'the change’s title'] as const;
const TICKET = ['--ticket <text>', 'the change’s ticket, such as CHG-1234'] as const;
const DESCRIPTION = ['--description <text>', 'the reason, for the reviewer'] as const;

/** The commands that talk to a running console, and `schema`, which prints what a console serves. */
export function addRemoteCommands(program: Command): void {
  const remote = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .helpGroup('Commands for a running console (set PLUMBLINE_URL and PLUMBLINE_TOKEN):');

  remote('list', 'list load balancers')
    .option(...ONLY_PROJECT)
    .action(prints(async () => (await import('./commands/remote/list')).list));

  remote('add-projects', 'add projects, and watch all their load balancers')
    .argument('[id...]', 'their ids in Google Cloud; or choose with --all, --folder or --label')
    .option('--all', 'every project that the console’s credentials can see')
    .option('--folder <folder>', 'those in a folder or below it, by its number or name')
    .option('--label <label...>', 'those with all these labels, each key or key=value')
    .option('--preview', 'list those that would be added, and add none')
    .addOption(
      new Option('--connection <kind>', 'the connection that reaches them')
        .choices(['google', 'endpoint'])
        .default('google'),
    )
    .option('--impersonate <account>', 'a service account to act as')
    .option('--approvals <count>', 'the approvals that a change needs', '1')
    .option('--no-watch', 'watch no load balancer until somebody asks')
    .option('--no-wait', 'return before their load balancers are watched')
    .action(prints(async () => (await import('./commands/remote/add-projects')).addProjects));

  remote('find', 'find where a URL goes, or a load balancer, a backend service or a certificate')
    .argument('<text>', 'a URL, a host, an address or part of a name')
    .action(prints(async () => (await import('./commands/remote/find')).find));

  remote('import', 'open a draft for each load balancer in the files')
    .argument('<file...>', FILES)
    .option(...PROJECT)
    .option(...WHICH)
    .option('--preview', 'show what would be imported, and store nothing')
    .action(prints(async () => (await import('./commands/remote/exchange')).importLoadBalancers));

  remote('export', 'print a load balancer in another tool’s format')
    .argument('<name>', NAME)
    .option(...PROJECT)
    .addOption(new Option('--to <format>', 'the format').choices(ALL_TARGETS).default('plumbline'))
    .addOption(new Option('--source <state>', 'which state').choices(EXPORT_SOURCES).default('desired'))
    .option('--import-blocks', 'Terraform: add import blocks')
    .option('--absent', 'Ansible and gcloud: remove the resources')
    .action(prints(async () => (await import('./commands/remote/exchange')).exportLoadBalancer));

  remote('propose', 'propose the load balancer in the files, and print the review link')
    .argument('<file...>', FILES)
    .option(...PROJECT)
    .option(...WHICH)
    .option(...TITLE)
    .option(...DESCRIPTION)
    .option(...TICKET)
    .option('--auto-undo', 'undo it if health or errors get worse after its apply')
    .action(prints(async () => (await import('./commands/remote/propose')).propose));

  remote('changes', 'list open changes')
    .option(...ONLY_PROJECT)
    .action(prints(async () => (await import('./commands/remote/changes')).listChanges));

  remote('show', 'print a change’s plan, and its version')
    .argument('<change>', CHANGE)
    .option(VERSION[0], 'an earlier version')
    .action(prints(async () => (await import('./commands/remote/changes')).show));

  remote('approve', 'approve somebody else’s change')
    .argument('<change>', CHANGE)
    .option(...VERSION)
    .option(...ACKNOWLEDGE)
    .option('--comment <text>', 'a comment')
    .action(prints(async () => (await import('./commands/remote/changes')).approve));

  remote('apply', 'apply an approved change, and show its progress')
    .argument('<change>', CHANGE)
    .option(...VERSION)
    .option('--confirm <name>', 'the load balancer’s name, where the plan stops traffic')
    .option(...ACKNOWLEDGE)
    .option('--at <time>', 'schedule it for this time, such as "2026-01-31 22:00", and return now')
    .option(...TIME_ZONE)
    .option('--now', 'without approval: for an administrator, or a block, revert or undo on call')
    .option('--reason <text>', 'why it cannot wait; needed with --now')
    .option('--resume', 'resume from the step that failed')
    .option('--no-wait', 'start it and return')
    .action(prints(async () => (await import('./commands/remote/apply')).apply));

  addRuleCommands(remote);
  addWindowCommands(remote);
  addOnCallCommands(remote);

  addBatchCommands(remote('batch', 'review and apply several changes under one approval'));
  addRolloutCommands(remote('rollout', 'move a route to a new service in stages'));

  remote('drift', 'show open drift; exit 1 if there is any')
    .argument('[name]', NAME)
    .option(...ONLY_PROJECT)
    .option('--scan', 'scan first')
    .action(prints(async () => (await import('./commands/remote/drift')).drift));

  remote('revert', 'propose to revert a load balancer’s drift, and print the review link')
    .argument('<name>', NAME)
    .option(...PROJECT)
    .option(...TITLE)
    .option(...DESCRIPTION)
    .option(...TICKET)
    .action(prints(async () => (await import('./commands/remote/propose')).revert));

  remote('push-state', 'make a Terraform state the desired state of the watched load balancers in it')
    .argument('<file>', 'a state, or "terraform show -json" of one; - for standard input')
    .option(...PROJECT)
    .action(prints(async () => (await import('./commands/remote/exchange')).pushState));

  program
    .command('schema')
    .description('print the JSON Schema of a document, for editors')
    .action(
      prints(async () => {
        const json = (await import('@/lib/formats/document-schema')).documentJsonSchema();
        return () => ({ json, lines: () => [JSON.stringify(json, null, 2)] });
      }),
    );
}
