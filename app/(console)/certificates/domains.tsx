import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { DomainFields, UploadFields } from '@/components/certificates/domain-fields';
import { CertificateBadge, statusOfDomain } from '@/components/certificates/status-badge';
import { TroubleNotice } from '@/components/change/trouble-notice';
import { whyOnlyWatched } from '@/components/project/writer-badge';
import { FilterForm } from '@/components/drift/filter-form';
import { fewOf, FirstFew } from '@/components/overview/first-few';
import { LinkedName } from '@/components/overview/google-link';
import { ActionDialog } from '@/components/ui/action-dialog';
import { ActionMenu } from '@/components/ui/action-menu';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { NumberedPager, pageIn } from '@/components/ui/pager';
import { Cell, Table } from '@/components/ui/table';
import { NoteField } from '@/components/ui/text-field';
import { Time } from '@/components/ui/time';
import { whyNot } from '@/components/ui/why-not';
import { hostsOfMatcher } from '@/lib/edit/add-route';
import { routingMapsOf, takesDomains } from '@/lib/edit/domains';
import { resourcesIn } from '@/lib/edit/site';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { asObjects } from '@/lib/model/json';
import { lastSegment } from '@/lib/model/link';
import { describeLink, linkOf } from '@/lib/model/resource';
import { countOf } from '@/lib/model/words';
import type { CertificateSummary, DomainsView, DomainView } from '@/lib/services/views/certificates';
import type { LoadBalancerView } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { typedText } from '../drift/typed-text';
import { addDomainsAction, removeDomainAction } from './actions';

const MOST_TROUBLES = 5;
const ON_A_PAGE = 20;

/** What holds certificates up, with the DNS records to create. */
export function CertificateTroubles({ view: { troubles } }: { view: DomainsView }): ReactNode {
  return (
    <>
      {troubles.slice(0, MOST_TROUBLES).map((trouble) => (
        <TroubleNotice key={trouble.title} trouble={trouble} />
      ))}
      {troubles.length > MOST_TROUBLES && (
        <Notice tone="warning">
          Google has not yet issued or renewed {countOf(troubles.length - MOST_TROUBLES, 'other certificate')}
          . They come first under Domains.
        </Notice>
      )}
    </>
  );
}

function destinationsOf(document: LoadBalancerDocument): [value: string, label: string][] {
  const [map, ...others] = routingMapsOf(document);
  if (!map) return [];
  const matchers = others.length > 0 ? [] : asObjects(map.pathMatchers);
  return [
    ['', 'Keep the current routing'],
    ...matchers.map(({ name }): [string, string] => [
      String(name),
      `Route like ${hostsOfMatcher(map, name).at(0) ?? name}`,
    ]),
    ...resourcesIn(document, 'backendServices', 'backendBuckets').map((one): [string, string] => [
      linkOf(one),
      `To ${describeLink(linkOf(one))}`,
    ]),
  ];
}

interface DomainsProps {
  subject: LoadBalancerView;
  view: DomainsView;
  query: Record<string, string | undefined>;
}

/** Which certificate serves each host of a load balancer or a map. */
export function Domains({ subject, view, query }: DomainsProps): ReactNode {
  const { id, kind, name, mode, may, document, project } = subject;
  const { domains, idle, maps, notChecked } = view;
  if (!takesDomains(document) && domains.length + idle.length === 0) return null;
  const disabledReason = mode === 'watched' ? whyOnlyWatched(subject.writer) : whyNot(may.edit);
  const [search, page] = [typedText(query.q), pageIn(query.page)];
  const found = domains.filter(({ host }) => host.includes(search?.trim().toLowerCase() ?? ''));
  const inGoogle = project.connection === 'google';
  return (
    <Card
      title="Domains"
      description={
        kind === 'load-balancer' &&
        maps.map(({ link, otherHosts }) => (
          <span key={link}>
            Served from the certificate map{' '}
            <Link
              href={urls.certificates({ show: 'maps', project: project.id, q: lastSegment(link) })}
              className="link"
            >
              {lastSegment(link)}
            </Link>
            {otherHosts > 0 && `, which has ${otherHosts} other ${otherHosts === 1 ? 'entry' : 'entries'}`}
            .{' '}
          </span>
        ))
      }
      flush
      actions={
        <ActionDialog
          trigger="Add a domain…"
          icon={<Plus aria-hidden />}
          size="sm"
          disabledReason={disabledReason}
          title={`Add a domain to ${name}`}
          description="This proposes a change. When you apply it, it shows the DNS records to create and waits until the domain is served."
          action={addDomainsAction.bind(null, id)}
          submit="Propose"
        >
          <DomainFields destinations={destinationsOf(document)} />
        </ActionDialog>
      }
    >
      {notChecked && (
        <Notice tone="neutral" title="Certificates not checked" className="m-4 wrap-anywhere">
          {notChecked}
        </Notice>
      )}
      {domains.length > ON_A_PAGE && (
        <div className="px-4 py-3">
          <FilterForm
            action={urls.subject(kind, id)}
            query={{ q: search }}
            placeholder="Search domains"
            choices={[]}
          />
        </div>
      )}
      {found.length + idle.length === 0 ? (
        <p className="text-muted px-4 py-3">{search ? 'No domain matches.' : 'No domains yet.'}</p>
      ) : (
        <Table
          label="Domains"
          columns={['Domain', 'Status', 'Certificate', 'Expires', '[Actions]']}
          className="min-w-180"
        >
          {found.slice((page - 1) * ON_A_PAGE, page * ON_A_PAGE).map((domain) => (
            <tr key={domain.host}>
              <Cell>
                {domain.host === '*' ? 'Any host' : <Mono>{domain.host}</Mono>}
                {domain.owner && (
                  <p className="text-muted text-xs">
                    Part of{' '}
                    <Link href={urls.loadBalancer(domain.owner.id)} className="link">
                      {domain.owner.name}
                    </Link>
                  </p>
                )}
              </Cell>
              <Cell>
                <CertificateBadge status={statusOfDomain(domain)} />
              </Cell>
              <CertificateCells certificate={domain.certificate} inGoogle={inGoogle} />
              <Cell className="py-1.5">
                {!disabledReason && <DomainActions subject={subject} domain={domain} />}
              </Cell>
            </tr>
          ))}
          {idle.map((certificate) => (
            <tr key={certificate.link}>
              <Cell className="text-muted">
                <FirstFew {...fewOf(certificate.hosts)} />
                <p className="text-xs">Not in use</p>
              </Cell>
              <Cell>
                <CertificateBadge status={certificate.status} />
              </Cell>
              <CertificateCells certificate={certificate} inGoogle={inGoogle} />
              <Cell />
            </tr>
          ))}
        </Table>
      )}
      <NumberedPager
        page={page}
        size={ON_A_PAGE}
        total={found.length}
        hrefOf={(number) => urls.subject(kind, id, { q: search, page: number })}
      />
    </Card>
  );
}

export function CertificateCells({
  certificate,
  inGoogle,
}: {
  certificate?: CertificateSummary;
  inGoogle: boolean;
}): ReactNode {
  return (
    <>
      <Cell className="min-w-44">
        {certificate ? <LinkedName link={certificate.link} inGoogle={inGoogle} /> : '–'}
        {certificate && (
          <p className="text-muted text-xs">{certificate.isManaged ? 'Google-managed' : 'Self-managed'}</p>
        )}
      </Cell>
      <Cell className="text-muted">{certificate?.expiresAt ? <Time at={certificate.expiresAt} /> : '–'}</Cell>
    </>
  );
}

function DomainActions({
  subject: { id, name },
  domain,
}: {
  subject: LoadBalancerView;
  domain: DomainView;
}): ReactNode {
  const { host, certificate, isRemovable } = domain;
  if (!isRemovable) return null;
  return (
    <div className="flex justify-end gap-2">
      {certificate?.isManaged === false && (
        <ActionDialog
          trigger="Replace…"
          size="sm"
          title={`Replace the certificate of ${host}`}
          description="The new certificate is attached before the old one is removed."
          action={addDomainsAction.bind(null, id)}
          submit="Propose"
        >
          <input type="hidden" name="domains" value={host} />
          <UploadFields />
        </ActionDialog>
      )}
      <ActionMenu
        row={host}
        actions={[
          {
            trigger: 'Remove…',
            title: `Remove ${host} from ${name}`,
            description:
              'This proposes a change that removes the domain, and everything that only this domain uses.',
            action: removeDomainAction.bind(null, id, host),
            submit: 'Propose removal',
            submitVariant: 'danger',
            children: <NoteField label="Note for the reviewer" hint="Optional." name="description" />,
          },
        ]}
      />
    </div>
  );
}
