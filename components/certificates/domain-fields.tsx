'use client';

import { useState, type ReactNode } from 'react';
import { Segmented } from '@/components/form/segmented';
import { SelectField } from '@/components/ui/select-field';
import { NoteField, TextField } from '@/components/ui/text-field';

export function UploadFields(): ReactNode {
  return (
    <>
      <NoteField
        mono
        required
        label="Certificate"
        name="certificate"
        hint="The chain in PEM form, your own certificate first."
      />
      <NoteField
        mono
        required
        label="Private key"
        name="privateKey"
        autoComplete="off"
        hint="In PEM form. It is stored encrypted, and never shown again."
      />
    </>
  );
}

/** `destinations` are where a domain's requests can go. There are none on a map, or without a URL map. */
export function DomainFields({
  destinations,
}: {
  destinations: [value: string, label: string][];
}): ReactNode {
  const [source, setSource] = useState<'google' | 'own'>('google');
  return (
    <>
      <TextField
        mono
        required
        label="Domain"
        name="domains"
        autoComplete="off"
        placeholder="www.example.com"
        hint="Or a wildcard, such as *.example.com. Separate several with commas."
      />
      {destinations.length > 0 && <SelectField label="Routing" name="destination" options={destinations} />}
      <div className="grid gap-1.5">
        <p aria-hidden className="font-medium">
          Certificate type
        </p>
        <Segmented
          label="Certificate type"
          value={source}
          onChange={setSource}
          options={[
            ['google', 'Google-managed'],
            ['own', 'Upload my own'],
          ]}
        />
      </div>
      {source === 'own' && <UploadFields />}
      <NoteField label="Note for the reviewer" hint="Optional." name="description" />
    </>
  );
}
