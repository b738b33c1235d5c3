import { asObject, asString } from '@/lib/model/json';
import { lastSegment, parseLink, partsOf, toLink } from '@/lib/model/link';
import { isHarm, Named, named, some, type Finding } from '../finding';
import type { Footprint } from '../footprint';
import type { Journey } from '../journey';
import type { Service } from '../service';
import { workloadsOf } from '../ways';

const GUARDS: Record<string, string> = {
  armor: 'the Cloud Armor rules',
  iap: 'Identity-Aware Proxy',
  'backend-tls': 'TLS to the backends',
  'backend-identity': 'backend authentication',
};

export function mirrorOf(journey: Journey | undefined, footprint: Footprint): Service | undefined {
  const { backendService, mirrorPercent } = asObject(journey?.action.requestMirrorPolicy);
  const map = journey?.route?.resource;
  const link = map && mirrorPercent !== 0 && toLink(asString(backendService) ?? '', partsOf(map).project);
  return link ? footprint.service(link) : undefined;
}

/** Where copies of requests go. `weakenings` gives the guards that one service has and another lacks. */
export function* mirrorFindings(
  journey: Journey,
  [earlier, mirror]: [Service | undefined, Service],
  weakenings: (one: Service, other: Service) => Finding[],
): Generator<Finding> {
  const map = journey.route!.resource;
  const served = journey.shares.map(({ service }) => service);
  const projectOf = (link = ''): string | undefined => parseLink(link)?.project;
  const copied = `Requests are copied, with their cookies and bodies, to ${named(mirror.link)}`;
  if (
    ![map, earlier?.link, ...served.map(({ link }) => link)].map(projectOf).includes(projectOf(mirror.link))
  ) {
    yield {
      kind: 'exposure-grows',
      topic: 'mirror',
      resource: map,
      cause: `${copied} in project ${projectOf(mirror.link)}.`,
      fix: 'Mirror within the project, or make sure that the other may hold this data.',
    };
    return;
  }
  const isNew = mirror.link !== earlier?.link;
  if (!mirror.resource) {
    if (isNew) yield `${copied}, which could not be read, so its guards were not compared.`;
    return;
  }

  const lacking = (one: Service, other: Service): string[] =>
    weakenings(one, other).flatMap((found) =>
      isHarm(found) && found.kind === 'protection-removed' ? (GUARDS[found.topic] ?? []) : [],
    );
  for (const service of served) {
    // A guard that the route's own service gains takes nothing from a mirror that was there.
    const lackedBefore = earlier ? lacking(service, earlier) : [];
    const lost = lacking(service, mirror).filter((guard) => !lackedBefore.includes(guard));
    if (lost.length > 0)
      yield {
        kind: 'exposure-grows',
        topic: 'mirror-guards',
        resource: mirror.link,
        cause: `${copied}, which lacks ${some(lost)} of ${lastSegment(service.link)}.`,
        fix: `Give ${lastSegment(mirror.link)} the same guards, or make sure that it may hold this data.`,
      };
    if (!isNew) continue;
    yield* weakenings(service, mirror).filter((found) => !isHarm(found));
    const skipped = lacking(mirror, service);
    if (skipped.length > 0 && workloadsOf(mirror).some((one) => !workloadsOf(service).includes(one)))
      yield `${Named(mirror.link)} gets copies of requests that did not pass ${some(skipped)}. Whether Google applies its guards to a copy was not checked.`;
  }
}
