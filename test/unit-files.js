import path from 'node:path';
import { filesIn, inRoot, root } from '../scripts/run.mjs';
import { sampled } from './depth.js';

export const UNIT_FILES = ['lib', 'components', 'app', 'test']
  .flatMap((folder) => filesIn(inRoot(folder)))
  .filter((file) => file.endsWith('.test.ts'))
  .map((file) => path.relative(root, file).replaceAll(path.sep, '/'));

/** Each takes a console through many changes or scans. The tests of the apply and of a whole journey always run. */
const COSTLY = [
  'cli/plumbline',
  'cli/remote',
  'services/after-apply/after-apply',
  'services/backend-health/health',
  'services/batches/batches',
  'services/changes/consent',
  'services/changes/merging',
  'services/changes/review',
  'services/drift/decisions',
  'services/drift/footprint',
  'services/drift/hand-edits',
  'services/drift/poll',
  'services/drift/what-counts',
  'services/on-call/on-call',
  'services/policy-placing',
  'services/projects/unreadable',
  'services/rollouts/rollouts',
  'services/team-rules/team-rules',
  'services/windows/windows',
].map((name) => `lib/${name}.test.ts`);

/** A plain run takes five of those, and every other file. */
export const unitFilesToRun = () => [
  ...UNIT_FILES.filter((file) => !COSTLY.includes(file)),
  ...sampled(COSTLY, 5),
];
