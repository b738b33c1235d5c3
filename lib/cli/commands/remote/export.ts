import type { z } from 'zod';
import type { Export } from '@/lib/api/routes/exchange';
import { noteText } from '@/lib/formats/format';
import type { Outcome } from '../../outcome';
import { get } from './client';
import { findLoadBalancer } from './look-up';

interface Options {
  project?: string;
  to: string;
  source: string;
  importBlocks?: boolean;
  absent?: boolean;
}

export async function exportLoadBalancer(
  name: string,
  { project, to, source, importBlocks, absent }: Options,
): Promise<Outcome> {
  const { id } = await findLoadBalancer(name, project);
  const query = { target: to, source, importBlocks, state: absent ? 'absent' : undefined };
  const exported = await get<z.output<typeof Export>>(`/load-balancers/${id}/export`, query);
  return {
    json: exported,
    lines: () => [exported.text.replace(/\n$/, '')],
    warnings: exported.warnings.map(noteText),
  };
}
