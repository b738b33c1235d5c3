import pLimit from 'p-limit';
import { CERTIFICATE_MANAGER_COLLECTIONS } from '@/lib/model/collections';
import type { Scope } from '@/lib/model/link';
import { nameOf, type Resource } from '@/lib/model/resource';
import type { Driver } from './driver';
import { ComputeError } from './errors';
import type { ProjectRead } from './lists';

const CALLS_AT_ONCE = 4;

/** A map without its entries would seem to serve nothing, so one list that fails leaves the whole location unread. */
export async function readCertificateManager(
  driver: Driver,
  project: string,
  scopes: Scope[],
): Promise<ProjectRead> {
  const read: ProjectRead = { resources: [], failures: [] };
  await pLimit(CALLS_AT_ONCE).map(scopes, async (scope) => {
    try {
      const found = await readLocation(driver, project, scope);
      read.resources = read.resources.concat(found);
    } catch (error) {
      if (!(error instanceof ComputeError)) throw error;
      read.failures.push(
        ...CERTIFICATE_MANAGER_COLLECTIONS.map((collection) => ({ collection, scope, error })),
      );
    }
  });
  read.failures.sort((a, b) => String(a.scope).localeCompare(String(b.scope)));
  return read;
}

async function readLocation(driver: Driver, project: string, scope: Scope): Promise<Resource[]> {
  const list = (collection: string, parent?: string): Promise<Resource[]> =>
    driver.list({ api: 'certificatemanager', project, scope, collection, parent });
  // This call runs first and alone, so that an account without the role is refused only once.
  const certificates = await list('certificates');
  const [authorizations, maps] = await Promise.all([
    list('dnsAuthorizations'),
    scope === 'global' ? list('certificateMaps') : [],
  ]);
  const entries = await pLimit(CALLS_AT_ONCE).map(maps, (map) => list('certificateMapEntries', nameOf(map)));
  return [...authorizations, ...certificates, ...maps, ...entries.flat()];
}
