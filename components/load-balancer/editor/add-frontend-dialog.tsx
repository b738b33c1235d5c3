import type { ReactNode } from 'react';
import { useKept } from '@/components/form/kept-fields';
import { ActionForm } from '@/components/ui/action-form';
import { SelectField } from '@/components/ui/select-field';
import { TextField } from '@/components/ui/text-field';
import { addFrontend, defaultPort, sharedProxy, usesTls } from '@/lib/edit/add-frontend';
import { frontendProtocols, type FrontendProtocol } from '@/lib/edit/frontends';
import { takesManagedCertificates } from '@/lib/edit/parts';
import { parsePorts } from '@/lib/edit/ports';
import { domainsOf } from '@/lib/model/words';
import { AddLabel, editingAction, FormDialog, type Read } from './edit-dialog';
import { useEditor } from './editor-context';

export function AddFrontendDialog(): ReactNode {
  return (
    <FormDialog
      trigger={<AddLabel>frontend</AddLabel>}
      title="Add a frontend"
      description="It shares an address and a proxy with the other frontends where it can."
    >
      {(done) => <FrontendForm onDone={done} />}
    </FormDialog>
  );
}

function FrontendForm({ onDone }: { onDone: () => void }): ReactNode {
  const { document, site, replaceAndOpen } = useEditor();
  const protocols = frontendProtocols(site.type);
  const [protocol, setProtocol] = useKept('protocol', protocols[0], (kept) => protocols.includes(kept));

  function add(read: Read): string | void {
    const ports = parsePorts(site.type, read('ports') || String(defaultPort(protocol)));
    if ('error' in ports) return ports.error;
    replaceAndOpen(
      addFrontend(document, site, {
        protocol,
        ipVersion: read('ipVersion') === 'IPV6' ? 'IPV6' : 'IPV4',
        ports: ports.fields,
        domains: read('domains') ? domainsOf(read('domains')) : undefined,
      }),
    );
  }

  const asksDomains =
    usesTls(protocol) && takesManagedCertificates(site.type) && !sharedProxy(document, protocol);
  return (
    <ActionForm submit="Add frontend" action={editingAction(add)} onDone={onDone}>
      <div className="grid grid-cols-3 gap-3">
        <SelectField
          label="Protocol"
          options={protocols.map((name) => [name, name])}
          value={protocol}
          onChange={({ target }) => setProtocol(target.value as FrontendProtocol)}
        />
        <SelectField
          label="IP version"
          name="ipVersion"
          options={[
            ['IPV4', 'IPv4'],
            ...(site.type === 'TP' || site.type === 'SM' ? [] : [['IPV6', 'IPv6'] as const]),
          ]}
        />
        <TextField mono label="Port" name="ports" placeholder={String(defaultPort(protocol))} />
      </div>
      {asksDomains && (
        <TextField
          mono
          label="Domains"
          name="domains"
          hint="For a Google-managed certificate. Leave it empty to choose a certificate afterwards."
        />
      )}
    </ActionForm>
  );
}
