import { runtime } from '../runtime';

const SCANS_MISSED = 3;
/** With a short interval, a single scan can take longer than three of them. */
const LEAST_MS = 60_000;

/** A scan that began before this time is too old to describe the moment `at`. */
export const scanCutoff = (at = new Date()): Date =>
  new Date(at.getTime() - Math.max(LEAST_MS, SCANS_MISSED * runtime().settings.scanIntervalSeconds * 1000));
