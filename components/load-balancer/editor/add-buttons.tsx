import { useMemo, useState, type ReactNode } from 'react';
import { SelectField } from '@/components/form/select-field';
import { Button } from '@/components/ui/button';
import { TextField } from '@/components/ui/text-field';
import {
  addBucket,
  addCertificate,
  addEndpointGroup,
  addHealthCheck,
  addService,
  addSslPolicy,
  locationKindOf,
  takesManagedCertificates,
  type Added,
} from '@/lib/catalog/blueprints/parts';
import { frontendProtocols } from '@/lib/catalog/blueprints/frontends';
import { usesTls } from '@/lib/catalog/blueprints/add-frontend';
import { endpointKindsFor } from '@/lib/catalog/blueprints/groups';
import { TYPES } from '@/lib/model/load-balancer-types';
import { AddFrontendDialog } from './add-frontend-dialog';
import { wordsOf } from '../words-of';
import { AddLabel, EditDialog } from './edit-dialog';
import { useEditor } from './editor-context';

/** What a section can add, as far as the type takes it. */
export function AddButtons({ section }: { section: string }): ReactNode {
  const { document, site, replaceAndOpen } = useEditor();
  const button = (noun: string, add: () => Added): ReactNode => (
    <Button size="sm" onClick={() => replaceAndOpen(add())}>
      <AddLabel>{noun}</AddLabel>
    </Button>
  );
  if (section === 'health-checks') return button('health check', () => addHealthCheck(document, site));
  if (section === 'frontends') {
    const tls = frontendProtocols(site.type).some(usesTls);
    return (
      <>
        <AddFrontendDialog />
        {tls && site.type !== 'XA' && <AddCertificateDialog />}
        {tls && button('SSL policy', () => addSslPolicy(document, site))}
      </>
    );
  }
  if (section !== 'backends' || site.type === 'TP') return null;
  return (
    <>
      {button('service', () => addService(document, site))}
      {TYPES[site.type].family === 'application' && button('bucket', () => addBucket(document, site))}
      <AddEndpointGroupDialog />
    </>
  );
}

function AddCertificateDialog(): ReactNode {
  const { document, site, replaceAndOpen } = useEditor();
  return (
    <EditDialog
      trigger={<AddLabel>certificate</AddLabel>}
      title="Add a certificate"
      description="Afterwards, choose it on the proxy that should serve it."
      submit="Add certificate"
      onSubmit={(read) =>
        replaceAndOpen(addCertificate(document, site, read('domains') ? wordsOf(read('domains')) : undefined))
      }
    >
      {takesManagedCertificates(site.type) && (
        <TextField
          mono
          label="Domains"
          name="domains"
          hint="Google issues and renews a certificate for these. Leave it empty to paste in your own."
        />
      )}
    </EditDialog>
  );
}

function AddEndpointGroupDialog(): ReactNode {
  const { document, draft, site, replaceAndOpen } = useEditor();
  const { type, project, name, region } = site;
  const kinds = useMemo(
    () => endpointKindsFor({ type, project, name, region }),
    [type, project, name, region],
  );
  const [picked, setKind] = useState<string>();
  const kind = kinds.find(([value]) => value === picked)?.[0] ?? kinds.at(0)?.[0];
  if (!kind) return null;
  const location = locationKindOf(kind);
  return (
    <EditDialog
      trigger={<AddLabel>endpoint group</AddLabel>}
      title="Add a network endpoint group"
      description="Afterwards, add it to a service as a backend."
      submit="Add group"
      onSubmit={(read) => replaceAndOpen(addEndpointGroup(document, site, kind, read('location')))}
    >
      <SelectField
        label="Kind"
        options={kinds}
        value={kind}
        onChange={({ target }) => setKind(target.value)}
      />
      {location === 'region' && (
        <SelectField
          mono
          required
          label="Region"
          name="location"
          defaultValue={site.region}
          options={draft.regions.map((region) => [region, region])}
        />
      )}
      {location === 'zone' && (
        <TextField
          mono
          required
          label="Zone"
          name="location"
          pattern="[a-z]+-[a-z]+[0-9]+-[a-z]"
          placeholder={`${site.region ?? 'europe-west1'}-b`}
        />
      )}
    </EditDialog>
  );
}
