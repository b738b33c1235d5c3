import { log } from '@/lib/log';
import { scanProject } from '@/lib/services/drift/scan';
import { jobs } from '@/lib/services/runtime';
import { runningSandbox } from '@/lib/services/sandbox/emulator';
import { startConsole } from './console';
import { packError } from './packed-error';
import { answerCalls, type JobsThread } from './thread-calls';

process.on('unhandledRejection', (error) => log.error(error, 'A job failed.'));

answerCalls<JobsThread>((settings, [entrance]) => {
  log.level = settings.logLevel;
  let stop: () => Promise<void>;
  return {
    async start() {
      stop = await startConsole(settings, entrance);
      return { sandboxUrl: runningSandbox.get().emulator.url };
    },
    queue: (...job) => jobs().queue(...job),
    metrics: () => jobs().metrics(),
    scan: (project) => scanProject(project).then(() => undefined, packError),
    importSandbox: (state) => runningSandbox.get().emulator.importState(state),
    stop: () => stop(),
  };
});
