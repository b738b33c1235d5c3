import { toNumber } from '@/lib/catalog/values';
import { atRoot, objectsIn } from '@/lib/catalog/rules/values';
import { asObjects, asString, type JsonObject } from '@/lib/model/json';
import { lastSegment, toLink } from '@/lib/model/link';
import { identityOf, type Resource } from '@/lib/model/resource';
import { formatUrl, parseRequest, requestOf, type ParsedRequest, type RouteRequest } from './request';
import { routerOf, type RouteResult } from './route';
import type { RouteOptions } from './select-route';

export interface MapTestResult {
  /** In the map's `tests`. */
  index: number;
  /** The expectation that was not met, and what happened instead. */
  failure?: {
    field: string;
    message: string;
    /** The field of the same test that contradicts it. */ against?: string;
  };
}

type Failure = MapTestResult['failure'];

/** Runs a URL map's own tests, as Google does before it saves the map. */
export function runMapTests(urlMap: Resource, options: RouteOptions = {}): MapTestResult[] {
  const tests = objectsIn(atRoot(urlMap), 'tests');
  if (tests.length === 0) return [];
  const route = routerOf(urlMap, options);
  const { project } = identityOf(urlMap);
  return tests.map(({ value: test, path }) => {
    const request = requestOfTest(test);
    const failure = contradictionIn(test, request) ?? compare(test, request, route(request), project);
    return { index: Number(path[1]), ...(failure && { failure }) };
  });
}

/** An entry for `tests` that expects what a tried request did. */
export function testFor(tried: RouteRequest, result: RouteResult): JsonObject {
  const { host, path, query } = parseRequest(tried);
  const given = Array.isArray(tried.headers) ? tried.headers : Object.entries(tried.headers ?? {});
  const headers = given.map(([name, value]) => ({ name, value }));
  const request = { host, path: path + query, ...(headers.length > 0 && { headers }) };
  if (result.redirect)
    return {
      ...request,
      expectedOutputUrl: result.redirect.url,
      expectedRedirectResponseCode: result.redirect.status,
    };
  const heaviest = result.destinations.toSorted((a, b) => b.weight - a.weight).at(0);
  return {
    ...request,
    ...(heaviest && { service: heaviest.service }),
    ...(result.rewrite && { expectedOutputUrl: result.rewrite.url }),
  };
}

/** A test names no scheme of its own, so it is taken to use the one that it expects. */
function requestOfTest(test: JsonObject): ParsedRequest {
  const [, path, query] = /^([^?#]*)([^#]*)/.exec(asString(test.path) ?? '') ?? [];
  const scheme = asString(test.expectedOutputUrl)?.startsWith('https:') ? 'https' : 'http';
  return requestOf(
    {
      scheme,
      host: asString(test.host) ?? '',
      path: path?.startsWith('/') ? path : `/${path}`,
      query: query ?? '',
    },
    asObjects(test.headers).map(({ name, value }) => [asString(name) ?? '', asString(value) ?? '']),
  );
}

function contradictionIn(test: JsonObject, request: ParsedRequest): Failure {
  if (test.service && test.expectedRedirectResponseCode)
    return {
      field: 'expectedRedirectResponseCode',
      against: 'service',
      message: 'A test expects a service or a redirect, not both.',
    };
  if (typeof test.host === 'string' && test.host.toLowerCase() !== request.host)
    return {
      field: 'headers',
      against: 'host',
      message: `The Host header is ${request.host}, but the test's host is ${test.host}.`,
    };
  return undefined;
}

function compare(test: JsonObject, request: ParsedRequest, result: RouteResult, project: string): Failure {
  const { redirect, rewrite, destinations, rule } = result;
  // A route with no destination is an error of its own.
  if (!redirect && destinations.length === 0) return undefined;
  const output = redirect?.url ?? rewrite?.url ?? formatUrl(request);
  const reached = destinations.filter(({ weight }) => weight > 0).map(({ service }) => service);
  const outcome = redirect
    ? `redirects it to ${output} with ${redirect.status}`
    : `sends it to ${reached.map(lastSegment).join(', ')}`;
  const failure = (field: string, expected: string, actual = outcome): Failure => ({
    field,
    message: `The test expects ${expected} for ${request.host}${request.path}, but ${rule[0].toLowerCase()}${rule.slice(1)} ${actual}.`,
  });

  const service = asString(test.service);
  const status = toNumber(test.expectedRedirectResponseCode);
  const expectedUrl = asString(test.expectedOutputUrl);
  if (service && !reached.includes(toLink(service, project) ?? service))
    return failure('service', lastSegment(service));
  if (status && status !== redirect?.status)
    return failure('expectedRedirectResponseCode', `a ${status} redirect`);
  if (expectedUrl && normalUrl(expectedUrl) !== normalUrl(output))
    return failure('expectedOutputUrl', expectedUrl, `makes it ${output}`);
  return undefined;
}

const normalUrl = (url: string): string => (URL.canParse(url) ? new URL(url).href : url);
