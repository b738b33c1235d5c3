import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { ResourceName } from '@/components/change/resource-name';
import { ActionButton } from '@/components/ui/action-button';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { ProblemList } from '@/components/ui/problem-list';
import type { ActionResult } from '@/components/ui/use-action';
import { SOURCE_FORMATS } from '@/lib/formats/format';
import type { Imported } from '@/lib/formats/import';
import { typeName } from '@/lib/model/load-balancer-types';
import { SUBJECTS } from '@/lib/model/subjects';
import { capitalised, countOf } from '@/lib/model/words';
import type { ImportCandidate, ImportPreview } from '@/lib/services/views/exchange';
import type { ProjectRef } from '@/lib/services/views/projects';
import { urls } from '@/lib/urls';
import { Notes } from './notes';

interface PreviewProps {
  project: ProjectRef;
  imported: Imported;
  preview: ImportPreview;
  draft: (key: string) => Promise<ActionResult>;
}

export function Preview({ project, imported, preview, draft }: PreviewProps): ReactNode {
  const { candidates, leftOut, movedFrom } = preview;
  const notCarried = [
    ...imported.notCarried.filter(({ unrelated }) => !unrelated),
    ...leftOut.map(({ resource, reason }) => ({ subject: resource, path: '', message: reason })),
  ];
  const unrelated = imported.notCarried.filter((note) => note.unrelated);
  const leftBehind = notCarried.length + unrelated.length;
  return (
    <>
      {movedFrom && (
        <Notice>
          These resources are from <Mono>{movedFrom}</Mono>. Its resources and references move to{' '}
          <Mono>{project.name}</Mono>.
        </Notice>
      )}
      <Card
        flush
        title="Preview"
        description={`Read as: ${SOURCE_FORMATS[imported.format]}. Nothing has been stored.${leftBehind > 0 ? ' What cannot be imported is listed below.' : ''}`}
      >
        {candidates.length === 0 ? (
          <EmptyState icon={SearchX} title="No load balancer found">
            Choose a file that holds forwarding rules, proxies, URL maps or backend services.
          </EmptyState>
        ) : (
          <ul className="divide-y">
            {candidates.map((candidate) => (
              <Candidate key={candidate.key} candidate={candidate} project={project} draft={draft} />
            ))}
          </ul>
        )}
      </Card>
      {leftBehind > 0 && (
        <Card title="Not imported" description={countOf(leftBehind, 'item')}>
          <div className="grid gap-3">
            {notCarried.length > 0 && <Notes notes={notCarried} />}
            {unrelated.length > 0 && (
              <details>
                <summary className="text-muted mb-2">
                  {countOf(unrelated.length, 'item')} that no load balancer needs
                </summary>
                <Notes notes={unrelated} />
              </details>
            )}
          </div>
        </Card>
      )}
    </>
  );
}

const STANDINGS: Record<ImportCandidate['standing'], string> = {
  new: 'New',
  managed: 'Managed here',
  watched: 'Watched',
  unadopted: 'Already exists',
};

function Candidate({
  candidate,
  project,
  draft,
}: Pick<PreviewProps, 'project' | 'draft'> & { candidate: ImportCandidate }): ReactNode {
  const { key, kind, name, type, resources, standing, differences, problems, mayDraft, loadBalancerId } =
    candidate;
  const errors = problems.filter(({ severity }) => severity === 'error');
  const warnings = problems.filter(({ severity }) => severity === 'warning');
  return (
    <li className="grid gap-3 p-4">
      <div className="flex flex-wrap items-start justify-between gap-3">
        <div className="grid min-w-0 gap-0.5">
          <h3 className="flex flex-wrap items-center gap-2">
            <Mono className="text-sm font-medium">{name}</Mono>
            <Badge tone={standing === 'new' ? 'info' : 'neutral'}>{STANDINGS[standing]}</Badge>
          </h3>
          <p className="text-muted">
            {kind === 'load-balancer' ? typeName(type) : capitalised(SUBJECTS[kind].noun)}
            {differences !== undefined && ` · ${countOf(differences, 'difference')} from its desired state`}
          </p>
          {!mayDraft.allowed && <p>{mayDraft.reason}</p>}
        </div>
        {mayDraft.allowed ? (
          <ActionButton variant="primary" action={() => draft(key)}>
            Open as a draft
          </ActionButton>
        ) : (
          <ButtonLink href={loadBalancerId ? urls.loadBalancer(loadBalancerId) : urls.project(project.id)}>
            {loadBalancerId ? 'Go to it' : 'Go to the project'}
          </ButtonLink>
        )}
      </div>
      <ul className="text-muted grid gap-x-6 gap-y-0.5 text-xs sm:grid-cols-2">
        {resources.map((link) => (
          <li key={link}>
            <ResourceName link={link} />
          </li>
        ))}
      </ul>
      {errors.length > 0 && (
        <Notice tone="danger" title={`${countOf(errors.length, 'error')} to fix in the draft`}>
          <ProblemList problems={errors} />
        </Notice>
      )}
      {warnings.length > 0 && (
        <Notice tone="warning" title={countOf(warnings.length, 'warning')}>
          <ProblemList problems={warnings} />
        </Notice>
      )}
    </li>
  );
}
