'use client';

import { useState, type ReactNode } from 'react';
import { SelectField } from '@/components/ui/select-field';
import { describeRulePath, ignorablePaths } from '@/lib/diff/ignore-paths';
import { collectionOf, describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { capitalised } from '@/lib/model/words';

/** A resource, and one of the fields that can drift in it. */
export function FieldPicker({ resources }: { resources: Resource[] }): ReactNode {
  const [link, setLink] = useState(
    linkOf(resources.find((one) => collectionOf(one) === 'backendServices') ?? resources[0]),
  );
  const [path, setPath] = useState('');
  const resource = resources.find((one) => linkOf(one) === link) ?? resources[0];
  const fields = ignorablePaths(resource)
    .map((one) => [one, describeRulePath(collectionOf(resource), one)] as const)
    .sort(([, a], [, b]) => a.localeCompare(b));
  return (
    <>
      <SelectField
        label="Resource"
        name="resource"
        value={link}
        onChange={({ target }) => {
          setLink(target.value);
          setPath('');
        }}
        options={resources.map((one) => [linkOf(one), capitalised(describeLink(linkOf(one)))])}
      />
      <SelectField
        label="Field"
        name="path"
        required
        hint={
          path ? (
            <span className="font-mono wrap-anywhere">{path}</span>
          ) : (
            'Fields nested inside this one are ignored too.'
          )
        }
        value={path}
        onChange={({ target }) => setPath(target.value)}
        options={[['', 'Choose a field'], ...fields]}
      />
    </>
  );
}
