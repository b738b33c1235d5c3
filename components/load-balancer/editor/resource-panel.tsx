import { Boxes } from 'lucide-react';
import type { ReactNode } from 'react';
import { ResourceForm } from '@/components/form/resource-form';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Mono } from '@/components/ui/mono';
import { TextField } from '@/components/ui/text-field';
import { removeFrontend } from '@/lib/catalog/blueprints/edit-frontend';
import { removeResource, renameResource } from '@/lib/catalog/blueprints/edit-resource';
import { nounOf } from '@/lib/model/collections';
import { lastSegment } from '@/lib/model/link';
import { collectionOf, describeLink, identityOf, linkOf, nameOf, type Resource } from '@/lib/model/resource';
import { RoutingPanel } from '../routing/routing-panel';
import { EditDialog } from './edit-dialog';
import { useEditor } from './editor-context';
import { EndpointRow } from './endpoint-row';
import { FrontendRows } from './frontend-rows';
import type { Section } from './sections';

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
  const card = (form: ReactNode): ReactNode => (
    <Card
      title={<Mono>{name}</Mono>}
      description={
        <span className="block first-letter:uppercase">{`${nounOf(collection)} · ${lastSegment(scope)}`}</span>
      }
      actions={<ResourceActions resource={resource} />}
    >
      {form}
    </Card>
  );
  if (collection === 'urlMaps')
    return (
      <>
        <RoutingPanel urlMap={resource} />
        {card(<ResourceForm host={host} resource={resource} omit={['hostRules', 'pathMatchers']} />)}
      </>
    );
  const isRule = collection === 'forwardingRules';
  return card(
    <ResourceForm host={host} resource={resource} omit={isRule ? ['networkTier'] : []}>
      {isRule && <FrontendRows />}
      {collection === 'networkEndpointGroups' && <EndpointRow />}
    </ResourceForm>,
  );
}

function ResourceActions({ resource }: { resource: Resource }): ReactNode {
  const { document, site, replace, replaceAndOpen } = useEditor();
  const link = linkOf(resource);
  const isRule = collectionOf(resource) === 'forwardingRules';
  return (
    <>
      <EditDialog
        trigger="Rename"
        variant="ghost"
        title={`Rename ${describeLink(link)}`}
        description="References to it follow. Google can’t rename, so one that is already live is replaced."
        submit="Rename"
        onSubmit={(read) => {
          const renamed = renameResource(document, site, link, read('name'));
          return 'error' in renamed ? renamed.error : replaceAndOpen(renamed);
        }}
      >
        <TextField mono label="Name" name="name" required defaultValue={nameOf(resource)} />
      </EditDialog>
      <EditDialog
        trigger="Remove"
        variant="ghost"
        title={`Remove ${describeLink(link)}?`}
        description={
          isRule
            ? 'The address, proxy, certificates and redirect that only it uses go with it.'
            : 'It is also detached from services and proxies that use it.'
        }
        submit="Remove from the draft"
        onSubmit={() =>
          replace(isRule ? removeFrontend(document, site, link) : removeResource(document, link))
        }
      />
    </>
  );
}
