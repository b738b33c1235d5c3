import { execFile } from 'node:child_process';
import { expect, it } from 'vitest';
import { inFull } from '../depth.js';
import { testEmulator } from '../emulator';
import { SHORT_LIVED_FLAGS } from '../node-flags.js';

const PROJECT = 'scratch-project';

function runLive(emulator, typed, only = ['GP ssl-proxy']) {
  const args = [
    ...SHORT_LIVED_FLAGS,
    'scripts/run-bundled.mjs',
    'test/live/main.ts',
    '--project',
    PROJECT,
    ...only.flatMap((part) => ['--only', part]),
  ];
  const env = { METADATA_SERVER_DETECTION: 'none', PLUMBLINE_COMPUTE_ENDPOINT: emulator.url };
  return new Promise((resolve) =>
    execFile(process.execPath, args, { env }, (error, output) =>
      resolve({ code: error?.code ?? 0, output, left: emulator.exportState().entries }),
    ).stdin.end(`${typed}\n`),
  );
}

it('builds nothing until the project’s id is typed', async () => {
  expect(await runLive(await testEmulator(), 'yes')).toMatchObject({ code: 2, left: [] });
});

inFull(it)('tries each API, and leaves nothing behind', async () => {
  const only = ['Project search', 'XA https-certificate-manager', 'edge policy', 'Manager map'];
  const emulator = await testEmulator();
  emulator.setProject({ project: PROJECT, enabledApis: ['certificatemanager'] });
  expect(await runLive(emulator, PROJECT, only)).toEqual({
    code: 0,
    output: expect.stringMatching(/ok +XA Cloud Logging\n[^]*\n8 passed, 0 failed, 0 skipped\.\n$/),
    left: [],
  });
});

inFull(it)('names each role that it lacks, and sweeps up after a deletion that failed', async () => {
  const emulator = await testEmulator();
  for (const permission of [
    'monitoring.timeSeries.list',
    'logging.logEntries.list',
    'resourcemanager.projects.get',
    'certificatemanager.certs.delete',
    'compute.securityPolicies.create',
  ])
    emulator.injectFault({ kind: 'missing-permission', permission });
  emulator.injectFault({ kind: 'error', status: 400, method: 'delete', path: 'targetSslProxies', count: 1 });
  const only = ['Project search', 'GP ssl-proxy', 'edge policy', 'Manager map'];
  const { code, output, left } = await runLive(emulator, PROJECT, only);
  expect([code, left]).toEqual([1, []]);
  expect(output).toMatch(/FAILED +GP ssl-proxy\n +Deleting it/);
  expect(
    [...output.matchAll(/^skipped (.*)\n +It needs roles\/(\w+(?:\.\w+)?)/gm)].map((match) => match.slice(1)),
  ).toEqual([
    ['Project search', 'browser'],
    ['GP Cloud Monitoring', 'monitoring.viewer'],
    ['GP Cloud Logging', 'logging.viewer'],
    ['Cloud Armor edge policy', 'compute.securityAdmin'],
    ['Certificate Manager map', 'certificatemanager.owner'],
  ]);
});

inFull(it)('names a field that the project’s API does not keep', async () => {
  const emulator = await testEmulator();
  emulator.injectFault({ kind: 'ignored-field', field: 'backends' });
  expect(await runLive(emulator, PROJECT)).toEqual({
    code: 1,
    output: expect.stringMatching(/FAILED +GP ssl-proxy\n.*backends/),
    left: [],
  });
});
