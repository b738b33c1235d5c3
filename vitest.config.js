import { defineConfig } from 'vitest/config';
import { SHORT_LIVED_FLAGS } from './test/node-flags.js';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    include: ['{lib,components,app,test}/**/*.test.ts'],
    env: { METADATA_SERVER_DETECTION: 'none' },
    execArgv: SHORT_LIVED_FLAGS,
    testTimeout: 240_000,
    hookTimeout: 480_000,
    // Tests spend much of their time waiting for jobs, so three keep two cores busy.
    maxWorkers: 3,
  },
});
