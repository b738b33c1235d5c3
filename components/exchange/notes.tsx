import type { ReactNode } from 'react';
import { Mono } from '@/components/ui/mono';
import type { Note } from '@/lib/formats/format';

/** What an import or an export could not carry over. */
export function Notes({ notes }: { notes: Note[] }): ReactNode {
  return (
    <ul className="grid max-h-80 gap-2 overflow-y-auto" tabIndex={0}>
      {notes.map(({ subject, path, message, file, line }, index) => (
        <li key={index}>
          <Mono className="block text-xs font-medium">
            {[subject, path, line && `${file}:${line}`].filter(Boolean).join(' · ')}
          </Mono>
          <span className="text-muted">{message}</span>
        </li>
      ))}
    </ul>
  );
}
