import os from 'node:os';
import { parseArgs } from 'node:util';
import { applying } from './applying';
import { besideTofu } from './beside-tofu';
import { inTheBrowser } from './in-the-browser';
import { allAtOnce, atScale } from './at-scale';
import { canaries } from './canary';
import { largeFleet } from './fleet';
import { idling } from './idle';
import { adoptingAndDrifting, largeReview, manySteps, planningInLargeProject } from './large';
import { reviewing } from './reviewing';
import { starting } from './starting';
import { watching, watchingBusyProject } from './watching';
import { stopAll } from './processes';

const GROUPS = {
  tofu: besideTofu,
  apply: applying,
  watch: watching,
  busy: watchingBusyProject,
  scale: atScale,
  crowd: allAtOnce,
  browser: inTheBrowser,
  start: starting,
  review: reviewing,
  page: largeReview,
  thousand: adoptingAndDrifting,
  steps: manySteps,
  idle: idling,
  fleet: largeFleet,
  plan: planningInLargeProject,
  canary: canaries,
};

const { values: options } = parseArgs({
  options: {
    check: { type: 'boolean' },
    json: { type: 'boolean' },
    only: { type: 'string', default: Object.keys(GROUPS).join() },
    projects: { type: 'string' },
  },
});
const chosen = options.only.split(',');
if (chosen.some((name) => !(name in GROUPS)))
  throw new Error(`--only takes some of ${Object.keys(GROUPS).join(', ')}.`);
const projects = options.projects === undefined ? undefined : Number(options.projects);
if (projects !== undefined && !(Number.isInteger(projects) && projects >= 2 && projects <= 500))
  throw new Error('--projects takes a whole number from 2 to 500.');

const say = (line) => (options.json ? console.error(line) : console.log(line));
const whole = (number) => Math.round(number).toLocaleString('en');

function measurementLine([name, { ms, least, most, requests, cpuMs, peakMb }]) {
  const costs = [
    requests !== undefined && `${whole(requests)} requests`,
    cpuMs !== undefined && `${whole(cpuMs)} ms of CPU`,
    peakMb !== undefined && `${whole(peakMb)} MB`,
  ];
  return `        ${name}: ${[`${whole(ms)} ms (${whole(least)} to ${whole(most)})`, ...costs.filter(Boolean)].join(', ')}`;
}

const machine = `${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${whole(os.totalmem() / 2 ** 30)} GB, Node ${process.version}, load ${os.loadavg()[0].toFixed(1)}`;
say(`${machine}. Medians of five, with their range, against the emulator at 50 ms a request.`);
say(
  'Plumbline is a running server, unless a row says cold. OpenTofu is a command, and always starts cold.\n',
);

const rows = [];
for (const name of chosen)
  try {
    for await (const row of GROUPS[name]({ projects })) {
      rows.push(row);
      say(`${row.targets.every(({ met }) => met) ? 'ok     ' : 'MISSED '} ${row.work}`);
      for (const { what, value, unit, bound, met } of row.targets)
        say(
          `        ${what}: ${Number(value.toPrecision(3))}${unit} (${met ? 'target' : 'MISSES'} ${bound}${unit})`,
        );
      for (const note of row.notes ?? []) say(`        ${note}`);
      for (const entry of Object.entries(row.measured ?? {})) say(measurementLine(entry));
    }
  } finally {
    await stopAll();
  }

if (options.json) console.log(JSON.stringify({ machine, rows }, null, 2));
if (options.check && rows.some(({ targets }) => targets.some(({ met }) => !met))) process.exitCode = 1;
