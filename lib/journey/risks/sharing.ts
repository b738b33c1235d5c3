import { asObject, asStrings, type JsonObject } from '@/lib/model/json';
import { matchesWhole } from '@/lib/routing/regex';
import { Named, some, type Finding, type Harm } from '../finding';
import type { Journey } from '../journey';

/** The origins whose scripts may call with the user's cookies. */
function trustedBy(action: JsonObject): { origins: string[]; patterns: string[] } {
  const { allowCredentials, disabled, allowOrigins, allowOriginRegexes } = asObject(action.corsPolicy);
  return allowCredentials === true && disabled !== true
    ? { origins: asStrings(allowOrigins), patterns: asStrings(allowOriginRegexes) }
    : { origins: [], patterns: [] };
}

/** `example.com`, or `example.co.uk` where a country has a second level that anybody can register under. */
function domainOf(origin: string): string {
  const host = origin.replace(/^\w+:\/\/|:\d+$/g, '');
  return host
    .split('.')
    .slice(/\.[a-z]{2,3}\.[a-z]{2}$/.test(host) ? -3 : -2)
    .join('.');
}

/** What a route's action shares with other sites. */
export function* actionFindings(before: Journey | undefined, after: Journey): Generator<Finding> {
  const map = after.route?.resource;
  if (!map) return;
  const harm = (topic: string, cause: string, fix: string): Harm => ({
    kind: 'exposure-grows',
    topic,
    resource: map,
    cause,
    fix,
  });

  const [old, next] = [trustedBy(before?.action ?? {}), trustedBy(after.action)];
  if (next.origins.length + next.patterns.length > 0 && !old.origins.includes('*')) {
    const own = domainOf(after.request.host);
    const trusts = ({ origins, patterns }: typeof old, origin: string): boolean =>
      origins.includes('*') ||
      origins.includes(origin) ||
      patterns.some((pattern) => matchesWhole(pattern, origin));
    const strangers = ['stranger.test', 'stranger.com', `${own}.stranger.test`, `stranger${own}`].map(
      (host) => `https://${host}`,
    );
    const known = old.origins.map(domainOf);
    const added = next.origins.filter((origin) => !trusts(old, origin) && domainOf(origin) !== own);
    const others = added.filter((origin) => !known.includes(domainOf(origin)));
    const isOpen = strangers.some((origin) => trusts(next, origin) && !trusts(old, origin));
    if (isOpen || others.length > 0)
      yield harm(
        'cors',
        `CORS lets scripts of ${isOpen ? 'any site' : some(others)} call with a signed-in user’s credentials, and read the response.`,
        'Name only origins that you trust, or turn off allowCredentials.',
      );
    // Hosts under one domain can have different owners, as on a hosting platform.
    else if (added.length > 0)
      yield `${Named(map)} allows credentials from ${some(added)} too. Who owns that was not checked.`;
    else if (next.patterns.some((pattern) => !old.patterns.includes(pattern)))
      yield `${Named(map)} allows credentials from origins that match a new pattern. Only examples were tried against it.`;
  }
}
