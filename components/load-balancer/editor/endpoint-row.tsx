import type { ReactNode } from 'react';
import { FieldRow } from '@/components/form/field-row';
import { useFormScope } from '@/components/form/form-host';
import { useTyping } from '@/components/form/text-controls';
import { Textarea } from '@/components/ui/input';
import { formatEndpoints, parseEndpoints } from '@/lib/catalog/blueprints/endpoints';
import { useEditor } from './editor-context';

/** The endpoints of an internet or hybrid group, which stand beside its body in the document. */
export function EndpointRow(): ReactNode {
  const { document, replace } = useEditor();
  const { resource, link } = useFormScope();
  const kind = String(resource.networkEndpointType);
  const typing = useTyping(formatEndpoints(document.endpoints?.[link] ?? []), (text) =>
    replace({ ...document, endpoints: { ...document.endpoints, [link]: parseEndpoints(text, kind) } }),
  );
  if (!/^(INTERNET|NON_GCP)_/.test(kind)) return null;
  return (
    <FieldRow label="Endpoints" help="One on each line, with or without a port.">
      {(control) => (
        <Textarea
          {...control}
          {...typing}
          mono
          placeholder={kind.includes('FQDN') ? 'origin.example.com:443' : '203.0.113.7:443'}
        />
      )}
    </FieldRow>
  );
}
