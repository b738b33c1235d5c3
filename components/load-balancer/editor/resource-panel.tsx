import { Boxes } from 'lucide-react';
import type { ReactNode } from 'react';
import { FieldAt, FieldGroup } from '@/components/form/field-group';
import { GeneralProblems, ResourceForm } from '@/components/form/resource-form';
import { PolicyPanel } from '@/components/policy/policy-panel';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { TextField } from '@/components/ui/text-field';
import { removeFrontend } from '@/lib/edit/edit-frontend';
import { removeResource, renameResource } from '@/lib/edit/edit-resource';
import { isOwnable, nounOf } from '@/lib/model/collections';
import { lastSegment } from '@/lib/model/link';
import { collectionOf, describeLink, identityOf, linkOf, nameOf, type Resource } from '@/lib/model/resource';
import { capitalised } from '@/lib/model/words';
import { RouteForm } from '../routing/route-form';
import { RoutingPanel } from '../routing/routing-panel';
import { EditDialog } from './edit-dialog';
import { useEditor } from './editor-context';
import { EndpointRow } from './endpoint-row';
import { FrontendRows } from './frontend-rows';
import type { Section } from './sections';
import { SignedUrlKeyRow } from './signed-url-key-row';

const WHEN_EMPTY: Record<string, string> = {
  frontends: 'Add a frontend to give clients an address and a port to reach.',
  routing: 'Add a frontend, and a URL map comes with it.',
  backends: 'Add a service to say where traffic goes.',
  'health-checks':
    'Instance groups and zonal endpoint groups need one. Serverless backends and buckets don’t.',
};

export function ResourcePanel({ section, resource }: { section: Section; resource?: Resource }): ReactNode {
  const { host } = useEditor();
  if (!resource)
    return (
      <Card flush>
        <EmptyState icon={Boxes} title={`No ${section.label.toLowerCase()}`}>
          {WHEN_EMPTY[section.id]}
        </EmptyState>
      </Card>
    );
  const { collection, name, scope } = identityOf(resource);
  if (collection === 'securityPolicies') return <PolicyPanel policy={resource} />;
  return (
    <>
      {collection === 'urlMaps' && <RoutingPanel urlMap={resource} />}
      <Card
        title={<Mono>{name}</Mono>}
        description={capitalised(`${nounOf(collection)} · ${lastSegment(scope)}`)}
        actions={<ResourceActions resource={resource} />}
      >
        <ResourceForm host={host} resource={resource}>
          <GeneralProblems />
          <Rows collection={collection} />
        </ResourceForm>
      </Card>
    </>
  );
}

function Rows({ collection }: { collection: string }): ReactNode {
  switch (collection) {
    case 'forwardingRules':
      return <FrontendRows />;
    case 'urlMaps':
      return <RouteForm path={[]} level="map" omit={['hostRules', 'pathMatchers', 'tests']} />;
    case 'instanceGroups':
      return (
        <>
          <Notice>
            This load balancer does not own the instance group. The change adds named ports to it, and never
            removes one.
          </Notice>
          <FieldAt path={['namedPorts']} />
        </>
      );
    default:
      return (
        <>
          {collection === 'subnetworks' && (
            <Notice>
              Every load balancer in the region shares this subnet. It is made once, and never deleted.
            </Notice>
          )}
          {collection === 'networkEndpointGroups' && <EndpointRow />}
          <FieldGroup path={[]}>
            <SignedUrlKeyRow />
          </FieldGroup>
        </>
      );
  }
}

function ResourceActions({ resource }: { resource: Resource }): ReactNode {
  const { document, site, replace, replaceAndOpen } = useEditor();
  const link = linkOf(resource);
  const isRule = collectionOf(resource) === 'forwardingRules';
  return (
    <>
      {collectionOf(resource) !== 'instanceGroups' && (
        <EditDialog
          trigger="Rename"
          variant="ghost"
          title={`Rename ${describeLink(link)}`}
          description="References to it are updated. Google can’t rename a resource, so a live one is replaced."
          submit="Rename"
          onSubmit={(read) => {
            const renamed = renameResource(document, site, link, read('name'));
            return 'error' in renamed ? renamed.error : replaceAndOpen(renamed);
          }}
        >
          <TextField mono label="Name" name="name" required defaultValue={nameOf(resource)} />
        </EditDialog>
      )}
      <EditDialog
        trigger="Remove"
        variant="ghost"
        title={`Remove ${describeLink(link)}?`}
        description={
          isRule
            ? 'The address, proxy, certificates and redirect that only it uses are removed too.'
            : isOwnable(collectionOf(resource))
              ? 'It is also detached from services and proxies that use it.'
              : 'The change then leaves it as it is.'
        }
        submit="Remove from the draft"
        onSubmit={() =>
          replace(isRule ? removeFrontend(document, site, link) : removeResource(document, link))
        }
      />
    </>
  );
}
