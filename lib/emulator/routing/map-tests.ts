import { objects, text, type Body } from '../json';
import { keyOf, keyOfLink, parseLink } from '../links';
import type { Request } from './match';
import { route, type Outcome } from './route';

export type FailedTest = { index: number; why: string; failure: Body };

function requestOf(test: Body): Request {
  const host = text(test.host);
  const [path, ...query] = text(test.path).split('#')[0].split('?');
  const headers = new Map([
    ['host', host],
    [':authority', host],
    [':method', 'GET'],
  ]);
  for (const { name, value } of objects(test.headers)) headers.set(text(name).toLowerCase(), text(value));
  return { host, path, query: query.join('?'), headers };
}

const withoutScheme = (url: string): string => url.replace(/^https?:\/\//, '');

function mismatchOf(
  test: Body,
  { services, redirectCode, url }: Outcome,
  project: string,
): string | undefined {
  const service = parseLink(text(test.service), project);
  if (service && !services.map(keyOfLink).includes(keyOf(service))) {
    return `to map to service '${test.service}', but actually mapped to '${services[0] ?? url}'`;
  }
  if (test.expectedRedirectResponseCode && Number(test.expectedRedirectResponseCode) !== redirectCode) {
    return `to redirect with code ${test.expectedRedirectResponseCode}, but the code was ${redirectCode ?? 'none'}`;
  }
  const expected = text(test.expectedOutputUrl);
  // A test has no scheme of its own, so the scheme counts only where a redirect sets it.
  const isSame = url.startsWith('https:') ? expected === url : withoutScheme(expected) === withoutScheme(url);
  return expected && !isSame ? `to give output URL '${expected}', but it gave '${url}'` : undefined;
}

/** Runs the `tests` of a URL map whose links are in full. */
export function failedTests(map: Body, project: string): FailedTest[] {
  return objects(map.tests).flatMap((test, index) => {
    const outcome = route(map, requestOf(test));
    const mismatch = mismatchOf(test, outcome, project);
    if (!mismatch) return [];
    const failure = {
      host: test.host,
      path: test.path,
      headers: test.headers,
      expectedService: test.service,
      actualService: outcome.services[0],
      expectedOutputUrl: test.expectedOutputUrl,
      actualOutputUrl: outcome.url,
      expectedRedirectResponseCode: test.expectedRedirectResponseCode,
      actualRedirectResponseCode: outcome.redirectCode,
    };
    return [{ index, failure, why: `Expect URL 'http://${test.host}${test.path}' ${mismatch}.` }];
  });
}
