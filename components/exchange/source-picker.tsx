'use client';

import { FileUp, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Mono } from '@/components/ui/mono';

/** The input covers the whole area, so the browser itself takes a click, a key or a dropped file. */
export function SourcePicker({
  files,
  onChange,
}: {
  files: File[];
  onChange: (files: File[]) => void;
}): ReactNode {
  return (
    <div className="grid gap-2">
      <label className="border-line-strong hover:bg-sunken outline-accent relative grid justify-items-center gap-1 rounded-md border border-dashed px-4 py-7 text-center has-focus-visible:outline-2">
        <FileUp aria-hidden className="text-muted size-5" />
        <span className="font-medium">Choose files, or drop them here</span>
        <span className="text-muted text-xs">
          They are read in your browser. Only their load balancer resources reach the console.
        </span>
        <input
          type="file"
          multiple
          className="absolute inset-0 cursor-pointer opacity-0"
          onChange={({ target }) => {
            onChange([...files, ...(target.files ?? [])]);
            target.value = '';
          }}
        />
      </label>
      {files.length > 0 && (
        <ul aria-label="Chosen files" className="flex flex-wrap gap-2">
          {files.map((file, index) => (
            <li key={index} className="bg-sunken flex items-center gap-1 rounded-md border pl-2.5">
              <Mono>{file.name}</Mono>
              <Button
                variant="ghost"
                size="icon"
                aria-label={`Remove ${file.name}`}
                onClick={() => onChange(files.toSpliced(index, 1))}
              >
                <X aria-hidden />
              </Button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
