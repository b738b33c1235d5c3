import { asStrings } from '@/lib/model/json';
import { remembered } from '@/lib/model/remembered';
import type { Resource } from '@/lib/model/resource';
import { effectsOf } from '@/lib/routing/effects';
import { named, type Finding } from '../finding';
import type { Footprint } from '../footprint';
import type { Journey } from '../journey';
import type { Service } from '../service';

const WATCHED = /strict-transport-security|access-control-allow-credentials/i;

/** Most maps set neither header, and to find a route's headers takes a pass over all its rules. */
const setsWatched = remembered((resource: Resource): boolean => WATCHED.test(JSON.stringify(resource)));

/** The headers that the load balancer itself puts in an answer, by their names in lower case. */
function answerHeaders(
  footprint: Footprint,
  { listener, route }: Journey,
  service: Service,
): Map<string, string> {
  const headers = new Map<string, string>();
  const map = footprint.mapOf(listener);
  const changes = map && route && setsWatched(map) ? effectsOf(map, route).headerChanges : [];
  for (const { on, name, value, service: only = service.link } of changes)
    if (on === 'response' && value !== undefined && only === service.link)
      headers.set(name.toLowerCase(), value);
  for (const line of asStrings(service.resource?.customResponseHeaders)) {
    const [name, ...value] = line.split(':');
    headers.set(name.trim().toLowerCase(), value.join(':').trim());
  }
  return headers;
}

const pinsHttps = (headers: Map<string, string>): boolean =>
  /max-age="?0*[1-9]/i.test(headers.get('strict-transport-security') ?? '');

/** The variable echoes whichever origin asks. */
const trustsEveryOrigin = (headers: Map<string, string>): boolean =>
  headers.get('access-control-allow-credentials') === 'true' &&
  headers.get('access-control-allow-origin') === '{origin_request_header}';

/** What a browser is told by response headers, whether a service or a URL map sets them. */
export function* headerFindings(
  was: Journey,
  is: Journey,
  before: Footprint,
  after: Footprint,
): Generator<Finding> {
  const old = was.shares.map(({ service }) => answerHeaders(before, was, service));
  for (const { service } of old.length > 0 ? is.shares : []) {
    if (!service.resource || service.unknown.has('customResponseHeaders')) continue;
    const headers = answerHeaders(after, is, service);
    const resource = service.link;
    if (is.listener.tls && old.every(pinsHttps) && !pinsHttps(headers))
      yield {
        kind: 'protection-removed',
        topic: 'hsts',
        resource,
        cause: `Responses from ${named(resource)} lose the Strict-Transport-Security header, so browsers go back to trying plain HTTP.`,
        fix: 'Keep the header, unless the backends send it themselves.',
      };
    if (!old.some(trustsEveryOrigin) && trustsEveryOrigin(headers))
      yield {
        kind: 'exposure-grows',
        topic: 'cors',
        resource,
        cause: `Response headers let scripts of any site call ${named(resource)} with a signed-in user’s credentials, and read the response.`,
        fix: 'Use a CORS policy that names the origins that you trust.',
      };
  }
}
