import type { ReactNode } from 'react';

/** Names with their values, one to a line. A fact with no value is left out. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="grid grid-cols-[fit-content(6rem)_minmax(0,1fr)] sm:grid-cols-[auto_minmax(0,1fr)] gap-x-5 gap-y-2">
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
