import { CERTIFICATE_COLLECTIONS, hasFailed, isIssued } from '@/lib/catalog/rules/frontend/certificate-facts';
import { findHoldersOf } from '@/lib/db/load-balancers';
import { findLastScans } from '@/lib/db/scans';
import { findLiveByProject } from '@/lib/db/snapshots';
import { groupBy } from '@/lib/model/group-by';
import { asObject, asString, asStrings } from '@/lib/model/json';
import { linkOf, nameOf, type Resource } from '@/lib/model/resource';
import { covers } from '@/lib/model/unread';
import type { User } from '@/lib/records/accounts';
import { idsOf, listedProjects, projectRef } from '../access';
import { readInput, text } from '../input';
import type { CertificatePage } from '../views/certificates';
import { summaryOf } from './domains';

export const CERTIFICATES_ON_A_PAGE = 50;

/** It reads no chain, so that thousands sort quickly. */
function urgencyOf(certificate: Resource): number {
  if (hasFailed(certificate)) return 0;
  if (certificate.managed && !isIssued(certificate)) return 1;
  return Date.parse(asString(certificate.expireTime) ?? '') || Number.MAX_SAFE_INTEGER;
}

const wordsOf = (certificate: Resource): string =>
  [
    nameOf(certificate),
    ...asStrings(
      asObject(certificate.managed).domains ?? certificate.sanDnsnames ?? certificate.subjectAlternativeNames,
    ),
  ]
    .join(' ')
    .toLowerCase();

/** Compute's certificates and Certificate Manager's, as last scanned: those in trouble first, then by expiry. */
export async function listCertificates(
  user: User,
  filter: { projectId?: string; search?: string } = {},
  { skip = 0, take = CERTIFICATES_ON_A_PAGE } = {},
): Promise<CertificatePage> {
  const search = readInput(text('The search', 200), filter.search ?? '').toLowerCase();
  const projects = await listedProjects(user, filter);
  const projectIds = idsOf(projects);
  const [scans, ...found] = await Promise.all([
    findLastScans(projectIds),
    ...CERTIFICATE_COLLECTIONS.map((collection) => findLiveByProject(projectIds, collection)),
  ]);
  const all = found
    .flat()
    .filter(({ resource }) => wordsOf(resource).includes(search))
    .map((row) => ({ ...row, urgency: urgencyOf(row.resource) }))
    .sort((a, b) => a.urgency - b.urgency || a.resource.selfLink.localeCompare(b.resource.selfLink));
  const page = all.slice(skip, skip + take);
  const onPage = [...new Set(page.map(({ projectId }) => projectId))];
  const holders = await Promise.all(
    CERTIFICATE_COLLECTIONS.map((collection) => findHoldersOf(onPage, collection)),
  );
  const users = groupBy(holders.flat(), ({ projectId, link }) => `${projectId} ${link}`);
  const refs = new Map(projects.map((project) => [project.id, projectRef(project)]));
  return {
    total: all.length,
    certificates: page.map(({ projectId, resource }) => ({
      ...summaryOf(resource, Date.now(), scans.get(projectId)?.failures),
      project: refs.get(projectId)!,
      users: (users.get(`${projectId} ${linkOf(resource)}`) ?? []).map(({ id, name, title }) => ({
        id,
        name,
        title,
      })),
    })),
    notChecked: [...refs.values()].flatMap((project) => {
      const failure = scans
        .get(project.id)
        ?.failures.find((one) => CERTIFICATE_COLLECTIONS.some((collection) => covers(one, { collection })));
      return failure ? { project, message: failure.message } : [];
    }),
  };
}
