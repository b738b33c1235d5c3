import { toNumber } from '@/lib/catalog/values';
import { asList, asObject } from '@/lib/model/json';
import { linkOf } from '@/lib/model/resource';
import { formatUrl } from '@/lib/routing/request';
import { Named, named, percentText, type Finding, type Harm } from '../finding';
import type { Footprint } from '../footprint';
import { follow, hostsOf, type Journey } from '../journey';
import { servingBackends, type Service } from '../service';
import { certificatesFor } from '../tls';

type Failure = Pick<Harm, 'resource' | 'cause' | 'fix'> & { percent: number };

/** Why a service can answer nothing. `earlier` tells one that was deleted from one that is out of view. */
function lackOf(service: Service, earlier: Footprint): string | undefined {
  const { resource, unknown, backends, link } = service;
  if (!resource) return earlier.graph.at(link) && 'is deleted';
  const mayHaveMore =
    unknown.has('backends') || unknown.has('instances') || asList(resource.serviceBindings).length > 0;
  if (mayHaveMore || servingBackends(service).length > 0) return undefined;
  return backends.length > 0 ? 'has only drained or empty backends' : 'has no backend';
}

/** Why requests on this journey fail, each with its share of them. */
function failuresOf(footprint: Footprint, first: Journey, earlier: Footprint): Failure[] {
  const { journeys, end } = follow(footprint, first);
  const { route, action, shares, listener } = journeys[journeys.length - 1];
  const resource = route?.resource ?? listener.link;
  if (end === 'loops') {
    const urls = [
      ...journeys.slice(0, 3).map(({ request }) => formatUrl(request)),
      journeys.length > 3 ? '…' : route?.redirect?.url,
    ];
    return [
      {
        percent: 100,
        resource,
        cause: `The redirects form a loop: ${urls.join(' → ')}.`,
        fix: 'Change one of those rules to send requests to a backend.',
      },
    ];
  }
  if (end === 'no-listener')
    return [
      {
        percent: 100,
        resource,
        cause: `${Named(resource)} redirects to ${new URL(route?.redirect?.url ?? '').protocol.slice(0, -1).toUpperCase()}, where no forwarding rule listens.`,
        fix: 'Keep a forwarding rule there, on the same address.',
      },
    ];
  const { percentage, httpStatus } = asObject(asObject(action.faultInjectionPolicy).abort);
  const aborted = toNumber(percentage) ?? 0;
  const abort = {
    percent: aborted,
    resource,
    cause: `Fault injection in ${named(resource)} answers ${percentText(aborted)} of a route’s requests with ${httpStatus}.`,
    fix: 'Limit the fault to test requests, by a header such as x-fault.',
  };
  const empty = shares.flatMap(({ service, percent }) => {
    const lack = lackOf(service, earlier);
    if (!lack) return [];
    const cause = `${Named(service.link)} ${lack}, so its requests fail.`;
    return {
      percent: percent * (1 - aborted / 100),
      resource: service.link,
      cause,
      fix: 'Give it a serving backend first, or send its requests elsewhere.',
    };
  });
  if (route?.destinations.length && shares.length === 0)
    return [
      {
        percent: 100,
        resource,
        cause: `Every weight of a split in ${named(resource)} is 0, so no service takes its requests.`,
        fix: 'Give one of them a weight.',
      },
    ];
  return [...(aborted > 0 ? [abort] : []), ...empty];
}

const ASKS_FOR_FAULT = /(^|-)(chaos|fault|test|debug)(-|$)/;

const total = (failures: Failure[]): number => failures.reduce((sum, { percent }) => sum + percent, 0);

export const isAnswered = (footprint: Footprint, journey: Journey): boolean =>
  total(failuresOf(footprint, journey, footprint)) < 100 - 1e-6;

export function* failureFindings(
  was: Journey,
  is: Journey,
  before: Footprint,
  after: Footprint,
): Generator<Finding> {
  const failures = failuresOf(after, is, before);
  const isWorse = total(failures) > 0 && total(failures) > total(failuresOf(before, was, before)) + 1e-6;
  const asked = [...is.request.headers.keys()].find((name) => ASKS_FOR_FAULT.test(name));
  if (isWorse && asked && failures.length === 1 && asObject(is.action.faultInjectionPolicy).abort)
    yield `Fault injection aborts requests that have the header ${asked}. Whether only tests send it was not checked.`;
  else if (isWorse)
    for (const { percent: _percent, ...failure } of failures)
      yield { kind: 'traffic-stops', topic: 'failure', ...failure };
  const url = is.route?.redirect?.url;
  if (url && url !== was.route?.redirect?.url && URL.canParse(url) && follow(after, is).end === 'elsewhere')
    yield `Requests are now redirected to ${new URL(url).host}. What answers there was not checked.`;
}

/** A redirect can lead to TLS a host that never needed a certificate. */
export function* redirectGapFindings(
  was: Journey,
  is: Journey,
  before: Footprint,
  after: Footprint,
): Generator<Finding> {
  if (!is.route?.redirect) return;
  const gapsOf = (footprint: Footprint, first: Journey): Journey[] =>
    follow(footprint, first).journeys.filter(
      ({ listener: { tls }, request }) =>
        tls?.certificates.every(({ hosts, pending }) => hosts && pending.length === 0) &&
        certificatesFor(tls, request.host.replace(/:\d+$/, '')).length === 0,
    );
  const [gap] = gapsOf(after, is);
  if (!gap?.listener.proxy || gap === is || gapsOf(before, was).length > 0) return;
  const { host } = gap.request;
  const names = (footprint: Footprint, { listener }: Journey): boolean => {
    const map = footprint.mapOf(listener);
    return map !== undefined && hostsOf(map).has(host);
  };
  // A host that the HTTPS map names is judged with that map's proxy. One that no map names is only an example.
  if (names(after, gap) || !(names(before, was) || names(after, is))) return;
  const proxy = linkOf(gap.listener.proxy);
  yield {
    kind: 'certificate-gap',
    topic: 'certificate',
    resource: proxy,
    cause: `${host} is now redirected to HTTPS, and no certificate of ${named(proxy)} covers it.`,
    fix: 'Attach a certificate for it first.',
  };
}

/** A request over plain HTTP that was sent on to HTTPS, and no longer is. */
export function* redirectFindings(
  was: Journey,
  is: Journey,
  before: Footprint,
  after: Footprint,
): Generator<Finding> {
  const endsInTls = (footprint: Footprint, journey: Journey): boolean =>
    follow(footprint, journey).journeys.some(({ route }) => route?.redirect?.url.startsWith('https:'));
  if (is.listener.speaks !== 'http' || !is.isKnown || !endsInTls(before, was) || endsInTls(after, is)) return;
  if (isAnswered(after, is))
    yield {
      kind: 'protection-removed',
      topic: 'tls',
      resource:
        is.route?.resource === was.route?.resource
          ? (is.route?.resource ?? is.listener.link)
          : is.listener.link,
      cause: `${Named(is.listener.link)} no longer redirects to HTTPS, so requests are served unencrypted.`,
      fix: 'Keep the redirect to HTTPS.',
    };
}
