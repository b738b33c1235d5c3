import { formatPath, valueAt, type Path } from '@/lib/model/path';
import type { Resource } from '@/lib/model/resource';
import type { Step } from './types';

export const PROTECTIONS: { path: Path; name: string; without: string }[] = [
  { path: ['securityPolicy'], name: 'Cloud Armor policy', without: 'requests are no longer filtered' },
  { path: ['edgeSecurityPolicy'], name: 'edge policy', without: 'cached content is no longer filtered' },
  { path: ['iap', 'enabled'], name: 'Identity-Aware Proxy', without: 'nobody has to sign in' },
  { path: ['sslPolicy'], name: 'SSL policy', without: 'old TLS versions and ciphers are accepted' },
  { path: ['serverTlsPolicy'], name: 'server TLS policy', without: 'client certificates are not checked' },
];

/** The protections that a step sets and that `state` is without. With no state, all that it sets. */
export function protectionsMissing(
  { expected, result }: Step,
  state?: Resource,
): { name: string; field: string }[] {
  return PROTECTIONS.filter(({ path }) => {
    const wanted = valueAt(result, path);
    return wanted && wanted !== valueAt(expected, path) && !valueAt(state, path);
  }).map(({ name, path }) => ({ name, field: formatPath(path) }));
}
