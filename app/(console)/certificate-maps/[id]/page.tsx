import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import type { PageInput } from '@/app/page-input';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { Link } from '@/components/ui/link';
import { toUrl } from '@/lib/model/link';
import { domainsOf } from '@/lib/services/certificates/domains';
import { listSubjects } from '@/lib/services/load-balancers/subjects';
import { urls } from '@/lib/urls';
import { CertificateTroubles, Domains } from '../../certificates/domains';
import { SubjectPage, type SubjectProps } from '../../load-balancers/[id]/subject-page';

export const metadata: Metadata = { title: 'Certificate map' };

export default function CertificateMapPage(input: PageInput): ReactNode {
  const back = { label: 'Certificate maps', href: urls.certificates({ show: 'maps' }) };
  return <SubjectPage input={input} kind="certificate-map" back={back} Overview={MapOverview} />;
}

async function MapOverview({ user, loadBalancer: map, query }: SubjectProps): Promise<ReactNode> {
  const view = await domainsOf(map);
  const link = view.maps.at(0)?.link;
  const [listing] = link
    ? await listSubjects(user, 'certificate-map', { projectId: map.project.id, link })
    : [];
  const users = listing?.users ?? [];
  return (
    <>
      <CertificateTroubles view={view} />
      <Domains subject={map} view={view} query={query} />
      <Card
        title="Used by"
        description="To use this map, put its link in the Certificate map field of a load balancer’s proxy."
        actions={link && <CopyButton text={toUrl(link)} label="Copy its link" />}
      >
        {users.length === 0 && <p className="text-muted">No load balancer in Plumbline uses it.</p>}
        <ul className="flex flex-wrap gap-x-6 gap-y-2">
          {users.map(({ id, title }) => (
            <li key={id}>
              <Link href={urls.loadBalancer(id)} className="link font-mono">
                {title}
              </Link>
            </li>
          ))}
        </ul>
      </Card>
    </>
  );
}
