import { remembered } from '@/lib/model/remembered';
import type { Footprint } from './footprint';
import { journeyThrough, type Journey } from './journey';
import { classesAt, requestAt } from './passages';
import { servingBackends, type Service } from './service';

/** One way in which requests reach a service. */
export type Way = { journey: Journey; service: Service };

export const workloadsOf = (service: Service): string[] => [
  ...new Set(servingBackends(service).map(({ workload }) => workload)),
];

/** The host and path that the backend sees. */
export const arrivalOf = ({ route, request }: Journey): { host: string; path: string } =>
  route?.rewrite ?? request;

/** Every route to each workload, except for rules that no request can match. */
export const waysOf = remembered((footprint: Footprint): Map<string, Way[]> => {
  const ways = new Map<string, Way[]>();
  const listeners = footprint.listeners.length > 0 ? footprint.listeners : footprint.standIns();
  for (const listener of listeners)
    for (const one of classesAt([{ footprint, listener }]).classes) {
      const journey = journeyThrough(footprint, listener, requestAt(listener, one));
      for (const { service } of journey.shares)
        for (const workload of workloadsOf(service))
          if (!ways.get(workload)?.push({ journey, service })) ways.set(workload, [{ journey, service }]);
    }
  return ways;
});
