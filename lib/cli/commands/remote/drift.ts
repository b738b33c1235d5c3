import type { z } from 'zod';
import type { Drift as DriftSchema } from '@/lib/api/schemas/drift';
import { groupBy } from '@/lib/model/group-by';
import { countOf } from '@/lib/model/words';
import type { Outcome } from '../../outcome';
import { changeLine } from '../../words';
import { findLoadBalancer, getAll, loadBalancersIn, projectIdOf, send } from './client';

type Drift = z.output<typeof DriftSchema>;

export async function drift(
  name: string | undefined,
  { project, scan }: { project?: string; scan?: boolean },
): Promise<Outcome> {
  const only = name ? await findLoadBalancer(name, project) : undefined;
  const projectId = only?.project.id ?? (await projectIdOf(project));
  if (scan) await send('POST', '/scans', { projectId });
  const found = await getAll<Drift>(
    '/drift',
    only ? { open: true, loadBalancerId: only.id } : { open: true, projectId },
  );
  const checked = (await loadBalancersIn(projectId)).filter(({ id }) => !only || id === only.id);
  const unknown = checked
    .filter((one) => one.drift.state === 'unknown' || one.drift.unknownSince)
    .map((one) => ({ id: one.id, name: one.name, project: one.project, since: one.drift.unknownSince }));
  const shown = new Set(found.flatMap(({ loadBalancers }) => loadBalancers.map(({ id }) => id)));
  const elsewhere = checked.filter((one) => one.drift.state === 'drifted' && !shown.has(one.id));
  const doubts = unknown.map(
    (one) =>
      `${one.name} (${one.project.name}) is unknown${one.since ? ` since ${one.since}` : ''}: the last scan could not see all of it.`,
  );

  const isFinding = found.length + elsewhere.length > 0;
  const groups = [...groupBy(found, ({ loadBalancer }) => loadBalancer.id).values()];
  const ending =
    found.length > 0
      ? `${countOf(found.length, 'field')} drifted in ${countOf(only ? 1 : shown.size, 'load balancer')}.`
      : `No drift in ${countOf(checked.filter((one) => one.drift.state === 'in-sync').length, 'load balancer')}.`;
  return {
    json: {
      drift: found,
      unknown,
      elsewhere: elsewhere.map(({ id, name, project }) => ({ id, name, project })),
    },
    lines: () => [
      ...groups.flatMap((group) => [
        `${group[0].loadBalancer.name} (${group[0].project.name})`,
        ...group.flatMap(driftLines),
      ]),
      ...elsewhere.map(
        (one) => `${one.name} (${one.project.name}) has drift in a resource that it uses in another project.`,
      ),
      ending,
    ],
    isFinding,
    // What could not be seen must never pass for "no drift".
    ...(isFinding ? { warnings: doubts } : { failures: doubts }),
  };
}

function driftLines(one: Drift): string[] {
  const suspects = [...new Set(one.suspects.flatMap(({ user }) => user ?? []))];
  const others = one.loadBalancers.filter(({ id }) => id !== one.loadBalancer.id).map(({ name }) => name);
  return [
    `  ${one.severity}: ${one.resource}${one.snoozedUntil ? ` (snoozed until ${one.snoozedUntil})` : ''}`,
    `    ${one.path ? changeLine(one) : `The resource was ${one.kind}.`}`,
    ...(one.consequence ? [`    ${one.consequence}`] : []),
    ...(others.length > 0 ? [`    Also on ${others.join(', ')}.`] : []),
    ...(one.revert ? [`    A revert is waiting: ${one.revert.id}.`] : []),
    `    Since ${one.openedAt}, by ${suspects.join(' or ') || 'somebody unknown'}.`,
  ];
}
