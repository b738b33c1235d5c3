import { Option, type Command } from 'commander';
import { EMERGENCY_VERDICTS } from '@/lib/records/on-call';
import { prints } from './outcome';

const PROJECT = ['--project <id>', 'only this Google Cloud project'] as const;

const load = () => import('./commands/remote/on-call');

const withStart = (command: Command): Command =>
  command
    .option(...PROJECT)
    .option('--now', 'run it at once, by the on-call right; otherwise it waits for approval')
    .option('--reason <text>', 'the reason; needed with --now')
    .option('--preview', 'show what it would do, and do nothing')
    .option('--no-wait', 'start it and return');

export function addOnCallCommands(remote: (name: string, description: string) => Command): void {
  withStart(remote('drain', 'drain a region, a zone or a backend; exit 1 if any of it still serves'))
    .argument('<place>', 'a region, a zone, or the link of a backend’s group')
    .option('--even-if-down <service...>', 'drain these services although nothing healthy would remain')
    .action(prints(async () => (await load()).drain));

  withStart(remote('undrain', 'restore the capacity from before a drain'))
    .argument('<drain>', 'the place of an active drain, or the drain’s id')
    .action(prints(async () => (await load()).undrain));

  remote('drains', 'list active drains')
    .option(...PROJECT)
    .action(prints(async () => (await load()).listDrains));

  remote('block', 'propose to block addresses in a Cloud Armor policy; "apply --now" applies it on call')
    .argument('<policy>', 'a policy’s name or id')
    .argument('<address...>', 'addresses and ranges')
    .option(...PROJECT)
    .option('--hours <count>', 'lift the block after this many hours')
    .option('--note <text>', 'the reason; it goes into the rule’s description')
    .action(prints(async () => (await import('./commands/remote/propose')).block));

  remote('emergencies', 'list what was done without approval and awaits its review')
    .option(...PROJECT)
    .action(prints(async () => (await load()).listEmergencies));

  remote('review-emergency', 'review somebody else’s emergency afterwards')
    .argument('<id>', 'as "emergencies" prints it')
    .addOption(
      new Option('--verdict <verdict>', 'your verdict').choices(EMERGENCY_VERDICTS).makeOptionMandatory(),
    )
    .option('--comment <text>', 'a comment; needed with the verdict "questioned"')
    .action(prints(async () => (await load()).reviewEmergency));
}
