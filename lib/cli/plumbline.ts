#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { EXIT, printFailure, printOutcome, type Outcome } from './outcome';

const FILE = 'YAML or JSON; - for standard input';

const program = new Command('plumbline')
  .description('Check, compare, plan and serve Google Cloud load balancers.')
  .version(version)
  .option('--json', 'print one JSON value and nothing else')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help to see what the command takes.')
  .addHelpText('after', '\nExit codes: 0 fine, 1 a finding, 2 the command could not do its job.')
  .exitOverride();

const wantsJson = (): boolean => program.opts().json === true;
const print = (outcome: Outcome): void => printOutcome(outcome, wantsJson());

// Each command's code is imported only when it runs, so that the offline ones start at once.
program
  .command('validate')
  .description('check load balancers against the rules of their type')
  .argument('<file...>', FILE)
  .action(async (files) => print(await (await import('./commands/validate')).validate(files)));

program
  .command('diff')
  .description('list the fields that truly differ between two sets of resources')
  .argument('<desired>', FILE)
  .argument('<live>', FILE)
  .action(async (desired, live) => print(await (await import('./commands/diff')).diff(desired, live)));

program
  .command('plan')
  .description('list the API calls that turn a live load balancer into the desired one')
  .argument('<desired>', FILE)
  .argument('<live>', 'what the load balancer owns now')
  .action(async (desired, live) => print(await (await import('./commands/plan')).plan(desired, live)));

program
  .command('discover')
  .description('group resources into load balancers')
  .argument('<file>', FILE)
  .action(async (file) => print(await (await import('./commands/discover')).discoverFile(file)));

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
  .action(async (file, url, options) =>
    print(await (await import('./commands/route')).route(file, url, options)),
  );

program
  .command('snapshot')
  .description("print a project's load balancer resources as a document")
  .requiredOption('--project <id>', 'the Google Cloud project')
  .option('--impersonate <account>', 'a service account to act as')
  .action(async (options) => print(await (await import('./commands/snapshot')).snapshot(options)));

program
  .command('emulator')
  .description('serve an emulated Compute API on 127.0.0.1 until stopped')
  .option('--port <number>', '0 picks a free one', '8642')
  .option('--load <file>', 'resources to start with, stored as they are')
  .option('--latency <ms>', 'a delay before each reply')
  .option('--operation-time <ms>', 'how long each write takes')
  .action(async (options) => print(await (await import('./commands/emulator')).emulator(options)));

program
  .command('serve')
  .description('run the console and its jobs')
  .option('--port <number>', 'in the place of PORT, which defaults to 3000')
  .action(async (options, command: Command) => {
    if (wantsJson()) command.error('error: serve has no result to print as JSON');
    await (await import('./commands/serve')).serve(options);
  });

// `plumbline snapshot | head` closes the pipe early, and that is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') printFailure(error, false);
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) printFailure(error, wantsJson());
  else if (error.exitCode !== 0) {
    // Commander has already explained it on standard error.
    if (wantsJson()) print({ json: { error: error.message }, lines: () => [] });
    process.exitCode = EXIT.failure;
  }
}
