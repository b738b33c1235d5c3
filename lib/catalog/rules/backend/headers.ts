import type { Path } from '@/lib/model/path';
import { error, removing, warning, type Findings } from '../finding';
import { isOnly, type Subject } from '../subject';
import { routesOf, weightedServicesOf } from '../url-map/routes';
import { atRoot, byteLength, child, objectsIn, repeats, stringsIn, type Located } from '../values';

const RESERVED =
  /^(x-user-ip|cdn-loop|keep-alive|transfer-encoding|te|connection|upgrade)$|^(x-google|x-goog-|x-gfe|x-amz-)/i;
const MAX_BYTES = 8 * 1024;

const nameOfHeader = ({ value }: Located<string>): string => value.split(':')[0].trim();

function* nameIsFree(name: string, path: Path): Findings {
  if (RESERVED.test(name))
    yield error(
      'reserved-header',
      path,
      `A load balancer cannot add the header ${name}: the name is reserved.`,
      'Use another name.',
    );
  if (name.toLowerCase() === 'trailer')
    yield warning(
      'reserved-header',
      path,
      'Google’s guide reserves the header Trailer, although one of its samples adds it.',
      'Use another name.',
    );
}

export function* addedHeadersAreAllowed({ resource, types }: Subject): Findings {
  if (types.includes('SM')) return;
  const added = routesOf(resource)
    .flatMap((route) => [route, ...weightedServicesOf(route)])
    .map((holder) => child(holder, 'headerAction'))
    .flatMap((action) =>
      ['requestHeadersToAdd', 'responseHeadersToAdd'].flatMap((key) => objectsIn(action, key)),
    );
  for (const header of added) {
    const [name, path] = [String(header.value.headerName), [...header.path, 'headerName']];
    yield* nameIsFree(name, path);
    if (/^(host|authority)$/i.test(name) && isOnly(types, 'RA', 'IA', 'XA'))
      yield error(
        'reserved-header',
        path,
        `This type of load balancer cannot set the header ${name}.`,
        'To change the host, use hostRewrite in the route action.',
      );
  }
}

export function* customHeadersAreAllowed({ resource }: Subject): Findings {
  for (const key of ['customRequestHeaders', 'customResponseHeaders']) {
    const headers = stringsIn(atRoot(resource), key);
    for (const header of headers) yield* nameIsFree(nameOfHeader(header), header.path);
    for (const header of repeats(headers, (each) => nameOfHeader(each).toLowerCase()))
      yield error(
        'header-once',
        header.path,
        `The header ${nameOfHeader(header)} is already in this list.`,
        'Give each header once, with its values separated by commas.',
        removing('Remove this one', header.path),
      );
    const bytes = headers.reduce((sum, { value }) => sum + byteLength(value), 0);
    if (bytes > MAX_BYTES)
      yield error(
        'headers-size',
        [key],
        `These headers total ${bytes} bytes, and the limit is 8 KB.`,
        'Shorten or remove some.',
      );
  }
}
