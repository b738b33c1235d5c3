import { healthRank, type Verdict } from './health';
import type { Time } from './time';

export const COUNTS = [
  'requests',
  'errors',
  'refused',
  'unanswered',
  'connections',
  'packets',
  'bytesIn',
  'bytesOut',
] as const;

export type Count = (typeof COUNTS)[number];

/** How many requests took from `from` to `to` milliseconds. */
export type Bucket = { from: number; to: number; count: number };

/**
 * What one service did in one step. Of the `requests`, `errors` got a 5xx, `refused` a 4xx, and `unanswered` no
 * status. `latency` is the whole time at the load balancer, in order and without empty buckets.
 */
export type Sample = Record<Count, number> & { latency: Bucket[] };

export type Traffic = {
  /** The counts that Google has for this type of load balancer. The others are 0. */
  counts: Count[];
  stepSeconds: number;
  /** When each step ends, oldest first. A step that Monitoring's delay may still touch is left out. */
  times: Time[];
  /** The longest that Monitoring takes to show a sample. */
  delaySeconds: number;
  /** Each has a sample for each time. The name is empty for what reached no service, such as a redirect. */
  services: { name: string; samples: Sample[] }[];
};

export function sumOf(samples: Sample[]): Sample {
  const sum = Object.fromEntries(COUNTS.map((count) => [count, 0])) as Record<Count, number>;
  const buckets = new Map<string, Bucket>();
  for (const sample of samples) {
    for (const count of COUNTS) sum[count] += sample[count];
    for (const { from, to, count } of sample.latency)
      buckets.set(`${from} ${to}`, { from, to, count: count + (buckets.get(`${from} ${to}`)?.count ?? 0) });
  }
  return { ...sum, latency: [...buckets.values()].sort((a, b) => a.to - b.to) };
}

/** It takes the requests of a bucket to be evenly spread, as Monitoring does. */
export function percentileOf(latency: Bucket[], percent: number): number | undefined {
  let left = (latency.reduce((sum, { count }) => sum + count, 0) * percent) / 100;
  for (const { from, to, count } of latency) {
    if (left <= count) return from + ((to - from) * left) / count;
    left -= count;
  }
  return undefined;
}

const JUDGED = { minutes: 5, fewest: 20, degraded: 0.02, down: 0.9 };

/** From traffic in steps of a minute. */
function judgeByRequests({ services, times }: Traffic, name: string): Verdict {
  const samples = services.find((service) => service.name === name)?.samples ?? [];
  const { requests, errors } = sumOf(samples.slice(-JUDGED.minutes));
  const counted = `${errors.toLocaleString('en')} of ${requests.toLocaleString('en')} requests failed in ${JUDGED.minutes} minutes.`;
  if (requests < JUDGED.fewest)
    return { state: 'unprobed', detail: `${counted} That is too few to judge.`, checkedAt: times.at(-1) };
  const rate = errors / requests;
  const state = rate >= JUDGED.down ? 'down' : rate >= JUDGED.degraded ? 'degraded' : 'healthy';
  return { state, detail: counted, checkedAt: times.at(-1) };
}

/** A service can pass its health check and still fail its requests, so their errors count against what probes say. */
export function withRequests(
  probed: Verdict,
  traffic: Traffic,
  name: string,
): Verdict & { byRequests?: true } {
  const judged = judgeByRequests(traffic, name);
  if (probed.state === 'unprobed')
    return { ...judged, detail: `Google runs no health check on it. ${judged.detail}`, byRequests: true };
  if (judged.state !== 'down' && judged.state !== 'degraded') return probed;
  // That it has no endpoints says more than that its requests fail.
  return probed.state === 'empty' || healthRank(probed.state) <= healthRank(judged.state)
    ? { ...probed, detail: `${probed.detail} ${judged.detail}` }
    : { ...judged, detail: `${judged.detail} ${probed.detail}`, byRequests: true };
}

/** The ranges that pages offer, each with its length and its step in minutes. */
export const RANGES = {
  '1h': { minutes: 60, step: 1, words: '1 hour' },
  '6h': { minutes: 360, step: 5, words: '6 hours' },
  '1d': { minutes: 1_440, step: 15, words: '1 day' },
  '7d': { minutes: 10_080, step: 60, words: '7 days' },
  '30d': { minutes: 43_200, step: 360, words: '30 days' },
};

export type Range = keyof typeof RANGES;

export const ALL_RANGES = Object.keys(RANGES) as Range[];
