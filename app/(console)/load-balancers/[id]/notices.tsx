import type { ReactNode } from 'react';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { causesOf } from '@/components/project/last-scan';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import { isProjectNumber } from '@/lib/model/link';
import type { LoadBalancerHeading } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';

/** What scans have missed of a subject, and its open changes. */
export function Notices({ loadBalancer }: { loadBalancer: LoadBalancerHeading }): ReactNode {
  const { drift, lastScan, otherProjects, openChanges, deletedAt } = loadBalancer;
  const named = otherProjects.filter((project) => !isProjectNumber(project));
  return (
    <>
      {drift.unknownSince && !deletedAt && (
        <Notice
          tone="warning"
          title={
            <>
              Not fully scanned since <Time at={drift.unknownSince} />
            </>
          }
        >
          What this page shows may be out of date. {causesOf(lastScan).join(' ')}
          {named.length > 0 &&
            ` Its resources in ${named.join(' and ')} are checked only if that project is added to Plumbline and can be scanned.`}
          {otherProjects
            .filter(isProjectNumber)
            .map(
              (number) =>
                ` It refers to project ${number} by number, so that part is not checked. Use the project’s id in the link.`,
            )}
        </Notice>
      )}
      {openChanges.map((change) => (
        <Notice
          key={change.id}
          tone="neutral"
          action={<ChangeStatusBadge status={change.status} waitsFor={change.waitsFor} />}
        >
          An open change:{' '}
          <Link href={urls.change(change.id)} className="link">
            {change.title}
          </Link>
        </Notice>
      ))}
    </>
  );
}
