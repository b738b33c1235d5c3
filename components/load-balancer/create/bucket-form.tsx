import type { ReactNode } from 'react';
import { CheckField } from '@/components/form/check-field';
import { TextField } from '@/components/ui/text-field';
import { addBucket, bucketNameOf, takesCdn } from '@/lib/edit/parts';
import { useEditor } from '../editor/editor-context';
import { CreateForm, type Finish } from './create-form';

export function BucketForm({ finish }: Finish): ReactNode {
  const { document, site } = useEditor();
  return (
    <CreateForm
      collection="backendBuckets"
      suffix="static"
      finish={finish}
      create={(named, read) =>
        addBucket(document, named, {
          bucketName: bucketNameOf(read('bucket')),
          enableCdn: read('cdn') ? true : undefined,
        })
      }
    >
      <TextField
        mono
        required
        label="Cloud Storage bucket"
        name="bucket"
        hint="It must exist, and be publicly readable."
      />
      {takesCdn(site.type) && <CheckField label="Cache its files with Cloud CDN" name="cdn" defaultChecked />}
    </CreateForm>
  );
}
