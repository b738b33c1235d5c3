'use client';

import Form from 'next/form';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Input, Select } from '@/components/ui/input';

export type Choices = { name: string; label: string; any: string; options: [value: string, label: string][] };

interface FilterFormProps {
  action: string;
  /** The page's query. What has no control here is dropped, unless it is `kept`. */
  query: Record<string, string | undefined>;
  kept?: string[];
  placeholder: string;
  choices: Choices[];
}

/** A search and some choices, all of which live in the address. A choice takes effect at once. */
export function FilterForm({ action, query, kept = [], placeholder, choices }: FilterFormProps): ReactNode {
  return (
    <Form action={action} scroll={false} role="search" className="flex flex-wrap gap-2">
      {kept.map((name) => query[name] && <input key={name} type="hidden" name={name} value={query[name]} />)}
      <Input
        key={query.q}
        type="search"
        name="q"
        defaultValue={query.q}
        maxLength={200}
        aria-label="Search"
        placeholder={placeholder}
        className="sm:max-w-72"
      />
      {choices.map((choice) => (
        <Choice key={`${choice.name} ${query[choice.name]}`} {...choice} value={query[choice.name]} />
      ))}
      <Button type="submit">Filter</Button>
    </Form>
  );
}

/** One choice by itself. It keeps the rest of the query. */
export function ChoiceForm({
  action,
  query,
  choice,
}: Pick<FilterFormProps, 'action' | 'query'> & { choice: Choices }): ReactNode {
  const { [choice.name]: value, ...kept } = query;
  return (
    <Form action={action} scroll={false} className="flex">
      {Object.entries(kept).map(
        ([name, one]) => one && <input key={name} type="hidden" name={name} value={one} />,
      )}
      <Choice key={value} {...choice} value={value} />
    </Form>
  );
}

function Choice({ name, label, any, options, value = '' }: Choices & { value?: string }): ReactNode {
  return (
    <Select
      name={name}
      defaultValue={value}
      aria-label={label}
      onChange={(event) => event.currentTarget.form?.requestSubmit()}
      className="max-w-56 max-sm:flex-1 max-sm:basis-40"
    >
      <option value="">{any}</option>
      {options.map(([option, words]) => (
        <option key={option} value={option}>
          {words}
        </option>
      ))}
    </Select>
  );
}
