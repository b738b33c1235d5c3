import type { ReactNode } from 'react';
import { UploadFields } from '@/components/certificates/domain-fields';
import { useKept } from '@/components/form/kept-fields';
import { Segmented } from '@/components/form/segmented';
import { TextField } from '@/components/ui/text-field';
import { addCertificateToMaps, servesFromMaps } from '@/lib/edit/domains';
import { addCertificate, takesManagedCertificates, type Added } from '@/lib/edit/parts';
import type { Site } from '@/lib/edit/site';
import { domainsOf } from '@/lib/model/words';
import type { Read } from '../editor/edit-dialog';
import { useEditor } from '../editor/editor-context';
import { CreateForm, type Finish } from './create-form';

export function CertificateForm({ finish }: Finish): ReactNode {
  const { document, site } = useEditor();
  const [source, setSource] = useKept<'google' | 'own'>(
    'source',
    takesManagedCertificates(site.type) || site.type === 'XA' ? 'google' : 'own',
  );
  function create(named: Site, read: Read): Added | string {
    const from =
      source === 'google'
        ? { domains: domainsOf(read('domains')) }
        : { certificate: `${read('certificate')}\n`, privateKey: `${read('privateKey')}\n` };
    const added = (servesFromMaps(document) ? addCertificateToMaps : addCertificate)(document, named, from);
    return 'error' in added ? added.error : added;
  }
  return (
    <CreateForm
      collection={servesFromMaps(document) || site.type === 'XA' ? 'certificates' : 'sslCertificates'}
      finish={finish}
      create={create}
    >
      <Segmented
        label="Certificate type"
        value={source}
        onChange={setSource}
        options={[
          ['google', 'Google-managed'],
          ['own', 'Upload my own'],
        ]}
      />
      {source === 'google' ? (
        <TextField mono required label="Domains" name="domains" hint="Separate several with commas." />
      ) : (
        <UploadFields />
      )}
    </CreateForm>
  );
}
