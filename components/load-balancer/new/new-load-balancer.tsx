'use client';

import { useRouter } from 'next/navigation';
import { useMemo, useState, type ChangeEvent, type ReactNode, type SubmitEvent } from 'react';
import { SelectField } from '@/components/form/select-field';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FailureNotice } from '@/components/ui/failure-notice';
import { Input } from '@/components/ui/input';
import { Labelled } from '@/components/ui/labelled';
import { TextField } from '@/components/ui/text-field';
import { useAction, type ActionResult } from '@/components/ui/use-action';
import { defaultPort } from '@/lib/catalog/blueprints/add-frontend';
import { blueprintsFor } from '@/lib/catalog/blueprints/blueprints';
import { isValidName, NAME_RULE } from '@/lib/catalog/blueprints/site';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { TypeCode } from '@/lib/model/load-balancer-types';
import { linkOf } from '@/lib/model/resource';
import type { ProjectContext, ProjectRef } from '@/lib/services/views/projects';
import { urls } from '@/lib/urls';
import { RequestPathDiagram } from '../diagram';
import { PlaceFields } from '../place-fields';
import { BackendPicker } from './backend-picker';
import { ChoiceCards } from './choice-cards';
import { startOf, type Entries } from './start-document';
import { TypePicker } from './type-picker';

interface NewLoadBalancerProps {
  projects: ProjectRef[];
  context: ProjectContext;
  initial: { type: TypeCode; blueprint?: string };
  create: (projectId: string, document: LoadBalancerDocument) => Promise<ActionResult>;
}

const BLANK = { name: '', domains: '', certificate: '', port: '', bucket: '', backends: [] };

export function NewLoadBalancer({ projects, context, initial, create }: NewLoadBalancerProps): ReactNode {
  const router = useRouter();
  const { pending, failure, run } = useAction();
  const [entries, setEntries] = useState<Entries>({ ...BLANK, ...initial });
  const { blueprint, site, places, offered, chosen, addable, document } = useMemo(
    () => startOf(entries, context),
    [entries, context],
  );
  const enter = (values: Partial<Entries>): void => setEntries({ ...entries, ...values });
  const typed = (key: Exclude<keyof typeof BLANK, 'backends'>) => ({
    mono: true,
    required: true,
    autoComplete: 'off',
    value: entries[key],
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => enter({ [key]: target.value }),
  });
  const address = (values: Record<string, string>): string =>
    urls.newLoadBalancer({
      project: context.project.id,
      type: entries.type,
      blueprint: entries.blueprint,
      ...values,
    });
  function choose(values: { type: TypeCode } | { blueprint: string }): void {
    enter(values);
    window.history.replaceState(null, '', address(values));
  }
  // A name may end in a hyphen on its way to being longer.
  const nameError = entries.name && !isValidName(entries.name.replace(/-$/, '0')) ? NAME_RULE : undefined;
  const certificates = context.surroundings
    .map(linkOf)
    .filter((link) => link.includes(`/regions/${site.region}/sslCertificates/`));

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    run(async () =>
      document && isValidName(entries.name)
        ? create(context.project.id, document)
        : { ok: false, message: NAME_RULE },
    );
  }

  return (
    <form onSubmit={submit} className="grid max-w-4xl grid-cols-1 gap-4">
      {projects.length > 1 && (
        <div className="max-w-sm">
          <SelectField
            mono
            label="Project"
            value={context.project.id}
            options={projects.map(({ id, name }) => [id, name])}
            onChange={({ target }) => router.replace(address({ project: target.value }))}
          />
        </div>
      )}
      <TypePicker type={entries.type} onChange={(type) => choose({ type })} />
      <Card title="Starting point">
        <ChoiceCards
          label="Starting point"
          value={blueprint.id}
          onChange={(id) => choose({ blueprint: id })}
          options={blueprintsFor(entries.type).map(({ id, title, description }) => ({
            value: id,
            title,
            description,
          }))}
        />
      </Card>
      <Card title="Details">
        <div className="grid gap-4 sm:grid-cols-2">
          <Labelled label="Name" hint="Its resources are named after it." error={nameError}>
            {(control) => <Input {...control} {...typed('name')} placeholder="shop" />}
          </Labelled>
          {blueprint.inputs.includes('domains') && (
            <TextField
              label="Domains"
              hint="For the certificate. Separate several with commas."
              placeholder="shop.example.com"
              {...typed('domains')}
            />
          )}
          <PlaceFields site={site} choices={places} onChange={enter} />
          {blueprint.inputs.includes('certificate') && (
            <>
              <TextField
                label="Certificate"
                hint="Its link, in Certificate Manager or in Compute."
                list="certificates"
                {...typed('certificate')}
              />
              <datalist id="certificates">
                {site.type !== 'XA' && certificates.map((link) => <option key={link} value={link} />)}
              </datalist>
            </>
          )}
          {blueprint.inputs.includes('port') && (
            <TextField
              label="Port"
              type="number"
              min={1}
              max={65535}
              placeholder={String(defaultPort(blueprint.protocol))}
              {...typed('port')}
              required={false}
            />
          )}
          {blueprint.inputs.includes('bucket') && (
            <TextField label="Cloud Storage bucket" {...typed('bucket')} />
          )}
          {blueprint.inputs.includes('backends') && (
            <BackendPicker
              offered={offered}
              chosen={chosen}
              addable={addable}
              onChange={(backends) => enter({ backends })}
            />
          )}
        </div>
      </Card>
      {document && (
        <Card>
          <RequestPathDiagram document={document} surroundings={context.surroundings} />
        </Card>
      )}
      <FailureNotice failure={failure} />
      <div className="flex items-center gap-3">
        <Button type="submit" variant="primary" pending={pending}>
          Create draft
        </Button>
        <p className="text-muted text-xs">
          You can change everything in the draft. Nothing is created until it is reviewed and applied.
        </p>
      </div>
    </form>
  );
}
