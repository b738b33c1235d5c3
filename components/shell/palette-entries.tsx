import type { ReactNode } from 'react';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { HealthStateBadge } from '@/components/load-balancer/health-badge';
import { WriterBadge } from '@/components/project/writer-badge';
import { Mono } from '@/components/ui/mono';
import { Time } from '@/components/ui/time';
import { nounOf } from '@/lib/model/collections';
import { isService } from '@/lib/model/health';
import { lastSegment, partsOf } from '@/lib/model/link';
import type { Found, FoundKind, FoundRoute } from '@/lib/services/views/search';
import { urls } from '@/lib/urls';

export type Entry = { key: string; href: string; title: ReactNode; detail?: ReactNode; below?: ReactNode };

const healthOf = (id: string): string => `${urls.loadBalancer(id)}#health`;

export const entriesOf = (found: Found): Record<FoundKind, Entry[]> => ({
  routes: found.routes.map(routeEntry),
  loadBalancers: found.loadBalancers.map(({ id, title, writer, project, matches, health }) => ({
    key: id,
    href: urls.loadBalancer(id),
    title: <Mono>{title}</Mono>,
    detail: (
      <>
        <WriterBadge writer={writer} />
        <HealthStateBadge health={health} />
      </>
    ),
    below: (
      <span className="flex flex-wrap justify-between gap-x-4">
        <Mono>{[...matches, project.name].join(' · ')}</Mono>
        {health.checkedAt && <Time at={health.checkedAt} />}
      </span>
    ),
  })),
  resources: found.resources.map(({ link, project, usedBy }) => ({
    key: `${project.id} ${link}`,
    href: !usedBy
      ? urls.project(project.id)
      : isService(link)
        ? healthOf(usedBy.id)
        : urls.loadBalancer(usedBy.id),
    title: <Mono>{lastSegment(link)}</Mono>,
    detail: nounOf(partsOf(link).collection),
    below: <Mono>{[usedBy?.title, project.name].filter(Boolean).join(' · ')}</Mono>,
  })),
  changes: found.changes.map(({ id, title, status, waitsFor }) => ({
    key: id,
    href: urls.change(id),
    title,
    detail: <ChangeStatusBadge status={status} waitsFor={waitsFor} />,
  })),
});

function routeEntry({
  loadBalancer,
  project,
  urls: [, ...redirects],
  rule,
  services,
  ending,
  doubt,
}: FoundRoute): Entry {
  const { id, title, writer } = loadBalancer;
  return {
    key: `route ${id}`,
    href: services.some(({ health }) => health) ? healthOf(id) : urls.loadBalancer(id),
    title: <Mono className="font-medium">{title}</Mono>,
    detail: (
      <>
        <Mono>{project.name}</Mono>
        <WriterBadge writer={writer} />
      </>
    ),
    below: (
      <>
        {doubt && <span className="text-warning">{doubt}</span>}
        {redirects.length > 0 && (
          <span>
            Redirects to <Mono>{redirects.at(-1)}</Mono>
          </span>
        )}
        {rule && <span className="wrap-anywhere">{rule}</span>}
        {ending && <span>{ending}</span>}
        {services.map(({ link, percent, health }) => (
          <span key={link} className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <Mono className="text-ink">→ {lastSegment(link)}</Mono>
            {services.length > 1 && `${Number(percent.toFixed(1))}%`}
            {health && <HealthStateBadge health={health} />}
            {health?.checkedAt && <Time at={health.checkedAt} />}
          </span>
        ))}
      </>
    ),
  };
}
