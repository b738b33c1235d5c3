import { Option, type Command } from 'commander';
import { prints } from './outcome';

const commands = () => import('./commands/remote/team-rules');

const scoped = (command: Command): Command =>
  command
    .option('--project <id>', 'the Google Cloud project; needed if there are several')
    .addOption(
      new Option('--all-projects', 'for all projects, those added later included').conflicts('project'),
    );

/** `remote` adds a command that talks to a running console. */
export function addRuleCommands(remote: (name: string, description: string) => Command): void {
  remote('ticket', 'set a change’s ticket')
    .argument('<change>', 'a change’s id, or its link')
    .argument('<ticket>', 'such as CHG-1234; empty text removes it')
    .option('--batch', 'the id is that of a batch or a rollout')
    .action(prints(async () => (await commands()).setTicket));

  remote('rules', 'list team rules, and the groups that they can ask for')
    .option('--project <id>', 'only this Google Cloud project')
    .action(prints(async () => (await commands()).listRules));

  scoped(remote('add-rule', 'add a team rule'))
    .option('--risks <kinds>', 'the risks that need an approval from --group, with commas between')
    .option('--group <name>', 'the group')
    .option('--ticket [prefix]', 'every change needs a ticket, which starts with the prefix if one is given')
    .option('--findings <checks>', 'the findings that no change may introduce, with commas between')
    .action(prints(async () => (await commands()).addRule));

  remote('remove-rule', 'delete a team rule')
    .argument('<id>', 'as "rules" lists it')
    .action(prints(async () => (await commands()).removeRule));

  scoped(remote('set-group', 'add a group, or replace its members'))
    .argument('<name>', 'the group’s name')
    .argument('<email...>', 'all of its members')
    .action(prints(async () => (await commands()).setGroup));

  scoped(remote('remove-group', 'delete a group that no rule asks for'))
    .argument('<name>', 'the group’s name')
    .action(prints(async () => (await commands()).removeGroup));
}
