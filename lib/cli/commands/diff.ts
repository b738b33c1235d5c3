import { diffResources, type FieldChange } from '@/lib/diff/diff';
import type { Outcome } from '../outcome';
import { readDocumentFile } from '../read-file';
import { counted, valueText } from '../words';

export async function diff(desiredFile: string, liveFile: string): Promise<Outcome> {
  const desired = await readDocumentFile(desiredFile);
  const live = await readDocumentFile(liveFile);
  const changes = diffResources(desired.resources, live.resources);
  return {
    json: {
      changes: changes.map(({ resource, path, before, after }) => ({
        resource,
        path,
        desired: before ?? null,
        live: after ?? null,
      })),
    },
    lines: () => [
      ...changes.flatMap((change, index) => [
        ...(change.resource === changes[index - 1]?.resource ? [] : [change.resource]),
        ...differenceLines(change),
      ]),
      changes.length > 0 ? `${counted(changes.length, 'difference')}.` : 'No differences.',
    ],
    isFinding: changes.length > 0,
  };
}

function differenceLines({ path, before, after }: FieldChange): string[] {
  if (path === '') return [after === undefined ? '  desired, but not live' : '  live, but not desired'];
  return [`  ${path}`, `    desired: ${valueText(before)}`, `    live:    ${valueText(after)}`];
}
