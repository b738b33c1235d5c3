// node peers/run.mjs [--thorough] [--if-possible] [vitest arguments]: the tests with OpenTofu, gcloud and Ansible.
import { fail } from '../scripts/run.mjs';
import { obstacle, runIsolated } from './isolate.mjs';

const OWN_OPTIONS = ['--thorough', '--if-possible'];
const given = process.argv.slice(2);
const { PLUMBLINE_CORPUS, CI, NO_COLOR } = process.env;

const reason = obstacle();
if (reason) {
  const message = `The tests with OpenTofu, gcloud and Ansible did not run: ${reason}.`;
  if (!given.includes('--if-possible')) fail(message);
  console.log(message);
} else {
  if (!PLUMBLINE_CORPUS) console.log('PLUMBLINE_CORPUS is not set, so the tests on its samples are skipped.');
  runIsolated(
    [
      ...'node_modules/vitest/vitest.mjs run --config peers/vitest.config.js'.split(' '),
      ...given.filter((argument) => !OWN_OPTIONS.includes(argument)),
    ],
    { PLUMBLINE_CORPUS, CI, NO_COLOR, PEERS_THOROUGH: given.includes('--thorough') ? '1' : '' },
  );
}
