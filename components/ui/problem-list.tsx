import type { ReactNode } from 'react';
import type { Problem } from '@/lib/model/problem';
import { lastSegment } from '@/lib/model/link';
import { Mono } from './mono';

export function ProblemList({ problems }: { problems: Problem[] }): ReactNode {
  return (
    <ul className="grid gap-2">
      {problems.map(({ resource, path, message, fix }, index) => (
        <li key={index}>
          {message} <span className="text-muted">{fix}</span>
          <Mono className="text-muted block text-xs">
            {[lastSegment(resource), path].filter(Boolean).join(' · ')}
          </Mono>
        </li>
      ))}
    </ul>
  );
}
