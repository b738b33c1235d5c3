import type { ReactNode } from 'react';
import { FieldRow } from '@/components/form/field-row';
import { useFormScope } from '@/components/form/form-host';
import { RemoveButton } from '@/components/form/remove-button';
import { Mono } from '@/components/ui/mono';
import { TextField } from '@/components/ui/text-field';
import { signedUrlKeyNamesOf } from '@/lib/diff/signed-url-keys';
import { linkOf } from '@/lib/model/resource';
import { AddLabel, EditDialog, type Read } from './edit-dialog';
import { useEditor } from './editor-context';

/** The keys of a cached service or bucket, which stand beside its body in the document. */
export function SignedUrlKeyRow(): ReactNode {
  const { document, draft, replace } = useEditor();
  const { resource, link } = useFormScope();
  const keys = document.signedUrlKeys?.[link] ?? [];
  if (keys.length === 0 && resource.enableCDN !== true && resource.enableCdn !== true) return null;
  const known = [...keys, ...(draft.base?.signedUrlKeys?.[link] ?? [])].map(({ keyName }) => keyName);
  const live = draft.live.find((one) => linkOf(one) === link);
  const unmanaged = signedUrlKeyNamesOf(live).filter((name) => !known.includes(name));
  const put = (next: typeof keys): void =>
    replace({ ...document, signedUrlKeys: { ...document.signedUrlKeys, [link]: next } });
  function add(read: Read): void {
    const keyName = read('keyName');
    put([...keys.filter((key) => key.keyName !== keyName), { keyName, keyValue: read('keyValue') }]);
  }
  return (
    <FieldRow
      label="Signed URL keys"
      path={['signedUrlKeys']}
      help="Cloud CDN checks signed URLs and cookies with these."
    >
      {({ id }) => (
        <div id={id} className="grid justify-items-start gap-1">
          {keys.map(({ keyName }, index) => (
            <div key={keyName} className="flex items-center gap-1">
              <Mono>{keyName}</Mono>
              <RemoveButton name={`key ${keyName}`} onClick={() => put(keys.toSpliced(index, 1))} />
            </div>
          ))}
          {unmanaged.map((name) => (
            <p key={name}>
              <Mono>{name}</Mono>{' '}
              <span className="text-muted text-xs">added outside Plumbline, and not changed</span>
            </p>
          ))}
          <EditDialog
            trigger={<AddLabel>key</AddLabel>}
            title="Add a signed URL key"
            keptAs={`key ${link}`}
            submit="Add key"
            onSubmit={add}
          >
            <TextField
              mono
              required
              label="Name"
              name="keyName"
              hint="The name of an existing key replaces that key."
            />
            <TextField
              mono
              required
              type="password"
              autoComplete="new-password"
              label="Key"
              name="keyValue"
              hint="16 bytes in base64url. It is stored encrypted, and never shown again."
            />
          </EditDialog>
        </div>
      )}
    </FieldRow>
  );
}
