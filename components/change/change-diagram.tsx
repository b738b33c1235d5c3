import type { ReactNode } from 'react';
import { RequestPathDiagram } from '@/components/load-balancer/diagram';
import { Card } from '@/components/ui/card';
import { linkOf } from '@/lib/model/resource';
import type { Proposal } from '@/lib/services/views/changes';
import { byResource, effectOf } from './field-rows';

export function ChangeDiagram({
  plan,
  before,
  surroundings,
}: Pick<Proposal, 'plan' | 'before' | 'surroundings'>): ReactNode {
  const marks = Object.fromEntries(
    [...byResource(plan.changes)].map(([link, changes]) => [link, effectOf(changes)]),
  );
  const removed = before?.resources.filter((resource) => marks[linkOf(resource)] === 'removed') ?? [];
  const document = { ...plan.revision, resources: [...plan.revision.resources, ...removed] };
  return (
    <Card title="Path of a request">
      <RequestPathDiagram document={document} surroundings={surroundings} marks={marks} />
    </Card>
  );
}
