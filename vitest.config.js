import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    include: ['{lib,components,app,test}/**/*.test.ts'],
    env: { METADATA_SERVER_DETECTION: 'none' },
    testTimeout: 240_000,
    hookTimeout: 480_000,
    // Tests spend much of their time waiting for jobs, so three keep two cores busy.
    maxWorkers: 3,
  },
});
