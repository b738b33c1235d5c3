import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import type { SetAsideValue } from '@/lib/model/document';
import { Side } from './before-after';
import { FieldName } from './field-name';
import { ResourceName } from './resource-name';

export function SetAsideValues({ values }: { values: SetAsideValue[] }): ReactNode {
  if (values.length === 0) return null;
  return (
    <Card
      title="Set aside"
      description="These fields no longer apply, so their values are saved but not sent to Google. A value returns if its field applies again."
      flush
    >
      <ul className="divide-y">
        {values.map(({ resource, path, value, reason }) => (
          <li
            key={`${resource} ${path}`}
            className="grid items-start gap-3 px-4 py-3 *:min-w-0 sm:grid-cols-3"
          >
            <div>
              <p className="text-muted text-xs">
                <ResourceName link={resource} />
              </p>
              <FieldName resource={resource} path={path} />
            </div>
            <Side change={{ resource, path, before: value }} side="before" className="bg-sunken" />
            <p className="text-muted">{reason}</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
