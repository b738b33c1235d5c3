import { compareWithBefore } from '@/lib/canary/before-after';
import type { Period } from '@/lib/canary/compare';
import { stopOfTraffic } from '@/lib/canary/volume';
import { titleOf } from '@/lib/catalog/graph/outline';
import type { WatchCheck } from '@/lib/change/watch';
import type { Holder } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { MINUTE_MS } from '@/lib/model/time';
import { capitalised } from '@/lib/model/words';
import { sumOf, type Count, type Sample, type Traffic } from '@/lib/model/traffic';
import { footprintOf } from '../load-balancers/footprint';
import { askOnce } from '../traffic/asking';
import { delayOf, readTraffic, settledEnd } from '../traffic/metrics';
import { selectionsOf, type Span } from '../traffic/sources';

/** `isFinal` once Monitoring has given all that it will have of the watched time. */
type Checked = { checks: WatchCheck[]; isFinal: boolean };

type Watched = Period & { reroutesAreMeant: boolean };

/** Each type of load balancer has one of these. */
const VOLUMES: Count[] = ['requests', 'connections', 'packets'];

const ONLY_APPLICATION = 'Cloud Monitoring counts errors only for Application load balancers.';

/** The whole load balancer, and any one service that is worse: a small route's errors vanish in the total. */
export async function checkErrors(
  project: ProjectRow,
  loadBalancer: Holder,
  spans: { before: Span; after: Span },
  period: Watched,
): Promise<Checked> {
  const subject = `Errors of ${titleOf(loadBalancer)}`;
  const unchecked = (detail: string, isFinal: boolean): Checked => ({
    checks: [{ subject, verdict: 'too-little', detail }],
    isFinal,
  });
  // Traffic stays with a forwarding rule that the change replaced.
  const resources = [
    ...(await footprintOf(loadBalancer, spans.before.to)),
    ...(await footprintOf(loadBalancer)),
  ];
  const selections = selectionsOf(resources);
  const volume = VOLUMES.find((count) => selections.some(({ source }) => source.metrics[count]));
  if (!volume) return unchecked(ONLY_APPLICATION, true);
  const delaySeconds = delayOf(selections);
  const to = settledEnd(spans.after.to, 60, delaySeconds);
  if (+to - +spans.after.from < MINUTE_MS)
    return unchecked(`Monitoring’s figures come up to ${Math.ceil(delaySeconds / 60)} minutes late.`, false);

  const read = (span: Span, keptSeconds: number) =>
    askOnce('monitoring', project, { question: [selections, span], keptSeconds }, (gateway) =>
      readTraffic(gateway, resources, span),
    );
  const before = await read(spans.before, (2 * (+spans.before.to - +spans.before.from)) / 1000);
  if ('unavailable' in before) return unchecked(before.unavailable, false);
  const after = await read({ from: spans.after.from, to }, 60);
  if ('unavailable' in after) return unchecked(after.unavailable, false);

  const isFinal = to >= spans.after.to;
  const stops = stopsOf(titleOf(loadBalancer), [before, after], volume, period);
  if (volume !== 'requests')
    return { checks: [...stops, ...unchecked(ONLY_APPLICATION, true).checks], isFinal };

  const compare = (about: string, earlier: Sample[], later: Sample[]): WatchCheck => {
    const { verdict, detail } = compareWithBefore(earlier, later, period);
    return { subject: about, verdict, detail };
  };
  const whole = totalsOf(before);
  const worse = after.services
    .filter(({ name }) => name && after.services.length > 1)
    .map(({ name, samples }) => {
      const own = before.services.find((service) => service.name === name)?.samples;
      return own
        ? compare(`Errors of its service ${name}`, own, samples)
        : compare(`Errors of its new service ${name}, against the whole load balancer`, whole, samples);
    })
    .filter(({ verdict }) => verdict === 'worse');
  return { checks: [...stops, compare(subject, whole, totalsOf(after)), ...worse], isFinal };
}

/** Where no route has moved, one service's traffic has no reason to stop either, as when its host loses TLS. */
function stopsOf(title: string, [before, after]: Traffic[], volume: Count, period: Watched): WatchCheck[] {
  const check = (name: string, earlier: Sample[], later: Sample[]): WatchCheck[] => {
    const stop = stopOfTraffic(earlier, later, volume, period);
    return stop ? [{ subject: `${capitalised(volume)} to ${name}`, ...stop }] : [];
  };
  const whole = check(title, totalsOf(before), totalsOf(after));
  if (whole.length > 0 || period.reroutesAreMeant) return whole;
  return before.services.flatMap(({ name, samples }) => {
    const later = after.services.find((service) => service.name === name)?.samples;
    return name ? check(`its service ${name}`, samples, later ?? after.times.map(() => sumOf([]))) : [];
  });
}

const totalsOf = ({ times, services }: Traffic): Sample[] =>
  times.map((_, index) => sumOf(services.map(({ samples }) => samples[index])));
