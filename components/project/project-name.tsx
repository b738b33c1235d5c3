import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Mono } from '@/components/ui/mono';
import type { ConnectionKind } from '@/lib/records/projects';
import type { ProjectRef } from '@/lib/services/views/projects';

export const CONNECTION_NAMES: Record<ConnectionKind, string> = {
  sandbox: 'Sandbox',
  google: 'Google Cloud',
  endpoint: 'Custom endpoint',
};

/** A project that isn't in Google Cloud says so wherever it is named. */
export function ProjectName({ project }: { project: ProjectRef }): ReactNode {
  return (
    <span className="inline-flex flex-wrap items-center gap-x-1.5">
      <Mono>{project.name}</Mono>
      {project.connection !== 'google' && <Badge>{CONNECTION_NAMES[project.connection]}</Badge>}
    </span>
  );
}
