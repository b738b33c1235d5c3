'use client';

import { useState, type ReactNode } from 'react';
import { SelectField } from '@/components/ui/select-field';
import { TextField } from '@/components/ui/text-field';

type Choices = { projects: { id: string; name: string }[]; regions: string[]; chosen?: string };

export function NewPolicyFields({ projects, regions, chosen }: Choices): ReactNode {
  const [place, setPlace] = useState('global');
  const hint =
    place === 'global'
      ? 'For the backend services of global load balancers.'
      : place === 'edge'
        ? 'Filters requests before the cache, for services and buckets. It can only allow or deny.'
        : 'For the backend services of regional load balancers in that region.';
  return (
    <>
      <SelectField
        label="Project"
        name="projectId"
        defaultValue={chosen}
        options={projects.map(({ id, name }) => [id, name])}
      />
      <TextField
        mono
        required
        label="Name"
        name="name"
        maxLength={63}
        hint="Lower-case letters, digits and hyphens."
      />
      <SelectField
        label="Kind"
        name="place"
        hint={hint}
        value={place}
        onChange={({ target }) => setPlace(target.value)}
        options={[
          ['global', 'Global backend policy'],
          ['edge', 'Edge policy'],
          ...regions.map((region) => [region, `Regional, in ${region}`] as const),
        ]}
      />
      <SelectField
        label="Requests that no rule matches"
        name="defaultAction"
        options={[
          ['allow', 'Allow'],
          ['deny(403)', 'Deny with 403'],
        ]}
      />
    </>
  );
}
