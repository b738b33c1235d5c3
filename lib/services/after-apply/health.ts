// The watch asks Google nothing about health. It reads what the rounds of checks store, so their budget holds.
import type { Period } from '@/lib/canary/compare';
import { compareHealth, withReading, type Reading } from '@/lib/canary/health-after';
import type { WatchCheck, WatchRecord } from '@/lib/change/watch';
import { HEALTH_OLD_MS } from '@/lib/model/health';
import { lastSegment, type Link } from '@/lib/model/link';
import { storedHealthOf } from '../backend-health/stored';
import { runtime } from '../runtime';
import type { Span } from '../traffic/sources';

export async function readingsOf(projectId: string, services: Link[]): Promise<Record<Link, Reading>> {
  const stored = await storedHealthOf({ id: projectId }, services);
  return Object.fromEntries(
    [...stored].map(([link, { state, detail, healthy, total, checkedAt }]) => [
      link,
      { state, detail, healthy, total, checkedAt },
    ]),
  );
}

export async function checkHealth(
  projectId: string,
  services: Link[],
  { healthBefore, healthAfter: earlier }: WatchRecord,
  { from, to }: Span,
  period: Period,
): Promise<{ checks: WatchCheck[]; healthAfter: WatchRecord['healthAfter'] }> {
  const healthAfter: WatchRecord['healthAfter'] = {};
  const now = Date.now();
  const checks = Object.entries(await readingsOf(projectId, services)).map(([link, reading]): WatchCheck => {
    // What is plain from the service itself, such as that it has no backends, has no time.
    const at = reading.checkedAt ? Date.parse(reading.checkedAt) : reading.state === 'unknown' ? 0 : now;
    const isNews = at > +from && at <= +to + HEALTH_OLD_MS;
    const known = earlier[link] ?? [];
    const readings = isNews
      ? withReading(known, { ...reading, checkedAt: new Date(at).toISOString() })
      : known;
    healthAfter[link] = readings;

    const subject = `Health of ${lastSegment(link)}`;
    const unchecked = (detail: string): WatchCheck => ({ subject, verdict: 'too-little', detail });
    const last = readings.at(-1)?.checkedAt;
    if (!last && runtime().settings.healthRequestsPerMinute === 0)
      return unchecked('Health checks in the background are off.');
    const { verdict, detail } = compareHealth(healthBefore[link], readings, period);
    const lateHalf = (+from + Math.min(now, +to)) / 2;
    return verdict === 'fine' && now >= +to && Date.parse(last!) < lateHalf
      ? unchecked('Its health was not checked in the second half of the watch.')
      : { subject, verdict, detail };
  });
  return { checks, healthAfter };
}
