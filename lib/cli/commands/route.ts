import { routeDocument } from '@/lib/routing/entry';
import type { Outcome } from '../outcome';
import { readDocumentFile } from '../read-file';

export async function route(
  file: string,
  url: string,
  options: { header?: string[]; method: string },
): Promise<Outcome> {
  const headers = (options.header ?? []).map(parseHeader);
  const result = routeDocument(await readDocumentFile(file), { url, headers, method: options.method });
  const { rule, destinations, redirect, rewrite } = result;
  return {
    json: result,
    lines: () => [
      rule,
      ...(redirect ? [`  redirects (${redirect.status}) to ${redirect.url}`] : []),
      ...(rewrite ? [`  rewrites to ${rewrite.url}`] : []),
      ...destinations.map(
        ({ service, weight }) =>
          `  goes to ${service}${destinations.length > 1 ? ` (weight ${weight})` : ''}`,
      ),
    ],
  };
}

/** A name may itself start with a colon, as `:authority` does. */
function parseHeader(text: string): [string, string] {
  const colon = text.indexOf(':', 1);
  if (colon < 0) throw new Error(`--header takes a name and a value, such as "X-Beta: yes", not "${text}".`);
  return [text.slice(0, colon), text.slice(colon + 1)];
}
