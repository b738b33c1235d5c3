import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import type { PageQuery } from '@/components/ui/long-list';
import { Mono } from '@/components/ui/mono';
import type { VersionDifference } from '@/lib/change/stored';
import { FieldChanges } from './field-changes';
import { ResourceName } from './resource-name';
import { Sentences } from './risk-notices';

/** What someone who read the last version has to read again. */
export function SinceLast({
  version,
  difference,
  query,
}: {
  version: number;
  difference: VersionDifference;
  query: PageQuery;
}): ReactNode {
  const { fields, calls, moved, autoUndo } = difference;
  const sides = [`Version ${version - 1}`, `Version ${version}`] as const;
  return (
    <Card title={`Since version ${version - 1}`} className="border-info/40" flush>
      <div className="divide-y">
        {fields.length > 0 ? (
          <FieldChanges changes={fields} sides={sides} place={{ query, name: 'revised' }} />
        ) : (
          <p className="px-4 py-3">
            It asks for the same values{calls.length === 0 && ' and makes the same calls'}.
          </p>
        )}
        {autoUndo !== undefined && (
          <p className="px-4 py-3">It {autoUndo ? 'now' : 'no longer'} asks for an automatic undo.</p>
        )}
        {calls.length > 0 && (
          <div className="px-4 py-3">
            <Sentences
              sentences={calls.map(({ method, resource, effect }) => (
                <>
                  {effect === 'added' ? 'Now calls' : 'No longer calls'} <Mono>{method}</Mono> on{' '}
                  <ResourceName link={resource} inSentence />.
                </>
              ))}
            />
          </div>
        )}
        {moved.length > 0 && (
          <div>
            <h3 className="text-muted px-4 pt-3 text-xs">Changed in Google Cloud between the two versions</h3>
            <FieldChanges changes={moved} sides={['Then', 'Now']} place={{ query, name: 'underneath' }} />
          </div>
        )}
      </div>
    </Card>
  );
}
