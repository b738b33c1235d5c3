// npm runs this after every install in a checkout, and when another project installs this one from git.
// Only the second needs a build, and there npm was started in the other project's folder.
import fs from 'node:fs';
import { node, root } from './run.mjs';

if (!fs.realpathSync(process.env.INIT_CWD ?? root).startsWith(fs.realpathSync(root)))
  node('scripts/build.mjs', '--if-stale');
