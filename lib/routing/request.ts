/** A request as a person gives it to the route tester. */
export interface RouteRequest {
  url: string;
  headers?: Record<string, string> | [name: string, value: string][];
  method?: string;
}

/** The parts of a URL that routing reads and changes. */
export interface UrlParts {
  scheme: string;
  /** As in the Host header: with a port only where it is not the scheme's own. */
  host: string;
  path: string;
  /** With its `?`, or empty. */
  query: string;
}

export interface ParsedRequest extends UrlParts {
  /** By lower-case name, with `host` and the pseudo-headers such as `:method`. */
  headers: ReadonlyMap<string, string>;
  parameters: URLSearchParams;
}

/** A request that cannot be routed as given. The message says what to change. */
export class RouteError extends Error {
  override name = 'RouteError';
}

export const formatUrl = ({ scheme, host, path, query }: UrlParts): string =>
  `${scheme}://${host}${path}${query}`;

export function parseUrl(text: string): URL {
  const trimmed = text.trim();
  const absolute = /^[a-z][a-z0-9+.-]*:\/\//i.test(trimmed) ? trimmed : `http://${trimmed}`;
  const url = !trimmed.startsWith('/') && URL.canParse(absolute) ? new URL(absolute) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw new RouteError(`"${text}" is not an HTTP or HTTPS URL. Write one like https://example.com/path.`);
  return url;
}

export function parseRequest({ url, headers = [], method }: RouteRequest): ParsedRequest {
  const { protocol, host, pathname, search } = parseUrl(url);
  const parts = { scheme: protocol.slice(0, -1), host, path: pathname, query: search };
  return requestOf(parts, Array.isArray(headers) ? headers : Object.entries(headers), method);
}

/** A Host header takes the place of the URL's host, as it does with `curl -H`. */
export function requestOf(url: UrlParts, given: [string, string][], method = 'GET'): ParsedRequest {
  const headers = new Map<string, string>();
  for (const [written, value] of given) {
    const name = written.trim().toLowerCase();
    const earlier = headers.get(name);
    headers.set(name, earlier === undefined ? value.trim() : `${earlier},${value.trim()}`);
  }
  const host = (headers.get('host') ?? headers.get(':authority') ?? url.host).toLowerCase();
  const implied = {
    host,
    ':authority': host,
    ':method': method.toUpperCase(),
    ':scheme': url.scheme,
    ':path': url.path + url.query,
  };
  for (const [name, value] of Object.entries(implied)) if (!headers.has(name)) headers.set(name, value);
  return { ...url, host, headers, parameters: new URLSearchParams(url.query) };
}
