'use client';

import { useRouter, useSearchParams } from 'next/navigation';
import { useMemo, useState, type ReactNode, type SubmitEvent } from 'react';
import { sendKept, useIsInBrowser } from '@/components/form/kept-fields';
import { keptInBrowser } from '@/components/shell/kept-in-browser';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FailureNotice } from '@/components/ui/failure-notice';
import { SelectField } from '@/components/ui/select-field';
import { useAction, type ActionResult } from '@/components/ui/use-action';
import { blueprintsFor } from '@/lib/edit/blueprints';
import { isValidName, NAME_RULE } from '@/lib/edit/site';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { ALL_TYPES, type TypeCode } from '@/lib/model/load-balancer-types';
import type { ProjectContext, ProjectRef } from '@/lib/services/views/projects';
import { urls } from '@/lib/urls';
import { RequestPathDiagram } from '../diagram';
import { ChoiceCards } from './choice-cards';
import { Details } from './details';
import { startOf, type Entries } from './start-document';
import { TypePicker } from './type-picker';

interface NewLoadBalancerProps {
  projects: ProjectRef[];
  context: ProjectContext;
  browserKey: string;
  create: (projectId: string, document: LoadBalancerDocument) => Promise<ActionResult>;
}

const BLANK = {
  ...{ name: '', domains: '', certificate: '', port: '', bucket: '', cloudRun: '', instances: '' },
  ...{ networkTier: 'PREMIUM', probePort: '', securityPolicy: '', backends: [], standby: [] },
};

export function NewLoadBalancer({ projects, context, browserKey, create }: NewLoadBalancerProps): ReactNode {
  const router = useRouter();
  const { pending, failure, run } = useAction();
  const projectId = context.project.id;
  const kept = useMemo(
    () => keptInBrowser<Entries>('sessionStorage', `new ${projectId}`, browserKey),
    [projectId, browserKey],
  );
  const isInBrowser = useIsInBrowser();
  const query = useSearchParams();
  const [entered, setEntered] = useState<Entries>();
  const entries = useMemo(
    () =>
      entered ?? {
        ...BLANK,
        ...(isInBrowser && kept.read()),
        type: ALL_TYPES.find((type) => type === query.get('type')) ?? 'GA',
        blueprint: query.get('blueprint') ?? undefined,
      },
    [entered, isInBrowser, kept, query],
  );
  const start = useMemo(() => startOf(entries, context), [entries, context]);
  const { blueprint, document } = start;
  function enter(values: Partial<Entries>): void {
    setEntered({ ...entries, ...values });
    kept.write({ ...entries, ...values });
  }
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

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const message = isValidName(entries.name) ? Object.values(start.errors).find(Boolean) : NAME_RULE;
    run(async () => {
      if (!document || message) return { ok: false, message: message ?? 'Give a region.' };
      return sendKept(kept, () => create(projectId, document));
    });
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
        <Details entries={entries} start={start} enter={enter} />
      </Card>
      {document && (
        <Card title="What you get">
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
