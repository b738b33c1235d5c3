import { Option, type Command } from 'commander';
import { ALL_TARGETS } from '@/lib/formats/format';
import { prints } from './outcome';

const FILE =
  'a document, gcloud output, a Terraform state or plan, manifests or a playbook; - for standard input';
const NO_PROJECT = 'the project of resources that name none';

/** The commands that need no console. */
export function addStandaloneCommands(program: Command): void {
  program
    .command('validate')
    .description('check load balancers against the rules of their type')
    .argument('<file...>', FILE)
    .option('--project <id>', NO_PROJECT)
    .action(prints(async () => (await import('./commands/validate')).validate));

  program
    .command('check')
    .description('find what is unsafe or unused: old TLS, no Cloud Armor, no logging and more')
    .argument('<file...>', FILE)
    .option('--project <id>', NO_PROJECT)
    .action(prints(async () => (await import('./commands/check')).check));

  program
    .command('diff')
    .description('list the fields that really differ between two sets of resources')
    .argument('<desired>', FILE)
    .argument('<live>', FILE)
    .action(prints(async () => (await import('./commands/diff')).diff));

  program
    .command('plan')
    .description('list the API calls that turn a live load balancer into the desired one')
    .argument('<desired>', FILE)
    .argument('<live>', 'what the load balancer owns now')
    .action(prints(async () => (await import('./commands/plan')).plan));

  program
    .command('review')
    .description('say what a change does to requests, and what its risks are')
    .argument('<plan|desired>', 'what "terraform show -json" prints for a plan, or the desired resources')
    .argument('[live]', 'the resources as they are, unless the first file is a plan')
    .option('--url <url>', 'a request to try; repeat for more', (url, earlier: string[] = []) => [
      ...earlier,
      url,
    ])
    .option(
      '--source <folder>',
      'where the plan was made; its .tf files give the links that a plan leaves out',
    )
    .option('--markdown', 'print the report for a pull request')
    .option('--fail-on <kinds>', 'exit 1 for these kinds of risk, separated by commas, or for any')
    .option(
      '--publish <pull-request>',
      'also publish it to a console (set PLUMBLINE_URL and PLUMBLINE_TOKEN), under this address or name',
    )
    .option('--title <text>', 'the published review’s title')
    .option('--commit <id>', 'the commit that was planned')
    .option('--name <name>', 'which plan this is, where one pull request has several')
    .option('--project <id>', NO_PROJECT)
    .action(prints(async () => (await import('./commands/review')).review));

  program
    .command('discover')
    .description('group resources into load balancers')
    .argument('<file>', FILE)
    .action(prints(async () => (await import('./commands/discover')).discoverFile));

  program
    .command('route')
    .description('show where a request goes')
    .argument('<file>', 'a URL map or a load balancer')
    .argument('<url>', 'such as https://example.com/cart')
    .option(
      '-H, --header <name:value>',
      'a request header; repeat for more',
      (header, earlier: string[] = []) => [...earlier, header],
    )
    .option('-X, --method <method>', 'the request method', 'GET')
    .action(prints(async () => (await import('./commands/route')).route));

  program
    .command('convert')
    .description('turn resources in any format into another')
    .argument('<file...>', FILE)
    .addOption(new Option('--to <format>', 'what to write').choices(ALL_TARGETS).makeOptionMandatory())
    .option('--project <id>', NO_PROJECT)
    .option('--import-blocks', 'for Terraform: take over resources that exist already')
    .addOption(
      new Option('--state <state>', 'for Ansible and gcloud: create or delete').choices([
        'present',
        'absent',
      ]),
    )
    .action(prints(async () => (await import('./commands/convert')).convert));

  program
    .command('snapshot')
    .description("print a project's load balancer resources as a document")
    .requiredOption('--project <id>', 'the Google Cloud project')
    .option('--impersonate <account>', 'a service account to act as')
    .action(prints(async () => (await import('./commands/snapshot')).snapshot));

  program
    .command('emulator')
    .description('serve an emulated Compute API on 127.0.0.1 until stopped')
    .option('--port <number>', '0 picks a free one', '8642')
    .option('--load <file>', 'resources to start with, stored as they are')
    .option('--latency <ms>', 'a delay before each reply')
    .option('--operation-time <ms>', 'how long each write takes')
    .action(prints(async () => (await import('./commands/emulator')).emulator));
}
