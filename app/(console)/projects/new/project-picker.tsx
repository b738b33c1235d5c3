import { use, useState, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { SelectField } from '@/components/ui/select-field';
import { TextField } from '@/components/ui/text-field';
import { fitsChoice, type AvailableProject, type AvailableProjects } from '@/lib/services/views/projects';

const MOST_SHOWN = 500;

interface ProjectPickerProps {
  available: Promise<AvailableProjects>;
  picked: ReadonlySet<string>;
  onPick: (picked: ReadonlySet<string>) => void;
}

const pathOf = (folders: AvailableProject['folders']): string => folders.map(({ name }) => name).join(' / ');

function foldersOf(projects: AvailableProject[]): [string, string][] {
  const paths = projects.flatMap(({ folders }) =>
    folders.map(({ id }, depth): [string, string] => [id, pathOf(folders.slice(0, depth + 1))]),
  );
  return [...new Map(paths)].sort(([, a], [, b]) => a.localeCompare(b));
}

export function ProjectPicker({ available, picked, onPick }: ProjectPickerProps): ReactNode {
  const { projects, notes } = use(available);
  const [choice, setChoice] = useState({ search: '', folder: '', label: '' });
  const note = notes.length > 0 && (
    <Notice tone="neutral" className="m-4">
      {notes.map((words) => (
        <p key={words}>{words}</p>
      ))}
    </Notice>
  );
  if (projects.length === 0) return note;

  const fitting = projects.filter((project) =>
    fitsChoice(project, { ...choice, labels: choice.label ? [choice.label] : [] }),
  );
  const shown = fitting.slice(0, MOST_SHOWN);
  const free = shown.filter(({ isAdded }) => !isAdded).map(({ name }) => name);
  const labels = [...new Set(projects.flatMap((project) => project.labels))].sort();
  const pick = (names: string[], isOn: boolean): void =>
    onPick(new Set(isOn ? [...picked, ...names] : [...picked].filter((name) => !names.includes(name))));
  const bound = (key: keyof typeof choice) => ({
    value: choice[key],
    onChange: ({ target }: { target: { value: string } }) => setChoice({ ...choice, [key]: target.value }),
  });

  return (
    <>
      {note}
      <div className="grid gap-3 p-4 sm:grid-cols-3">
        <TextField label="Name contains" type="search" {...bound('search')} />
        <SelectField
          label="Folder"
          {...bound('folder')}
          options={[['', 'Any folder'], ...foldersOf(projects)]}
        />
        <SelectField
          label="Label"
          {...bound('label')}
          options={[['', 'Any label'], ...labels.map((label) => [label, label] as const)]}
        />
      </div>
      <div className="bg-sunken flex flex-wrap items-center justify-between gap-x-4 border-y px-4 py-2">
        <label className="flex items-center gap-2 font-medium">
          <input
            type="checkbox"
            className="accent-accent size-4"
            disabled={free.length === 0}
            checked={free.length > 0 && free.every((name) => picked.has(name))}
            onChange={({ target }) => pick(free, target.checked)}
          />
          Select all {free.length > 0 && free.length}
        </label>
        <p role="status" className="text-muted text-xs">
          {fitting.length > shown.length
            ? `The first ${MOST_SHOWN} of ${fitting.length} are shown. Narrow the list to see the rest.`
            : `${fitting.length} of ${projects.length} shown, ${picked.size} selected`}
        </p>
      </div>
      <ul tabIndex={0} aria-label="Projects to add" className="max-h-104 divide-y overflow-y-auto">
        {shown.map(({ name, displayName, folders, labels, isAdded }) => (
          <li key={name}>
            <label className="hover:bg-sunken flex flex-wrap items-center gap-x-2 px-4 py-1.5">
              <input
                type="checkbox"
                className="accent-accent size-4"
                disabled={isAdded}
                checked={isAdded || picked.has(name)}
                onChange={({ target }) => pick([name], target.checked)}
              />
              <Mono className="font-medium">{name}</Mono>
              {displayName !== name && <span className="text-muted">{displayName}</span>}
              {isAdded && <Badge>Added</Badge>}
              <span className="text-muted ml-auto text-xs wrap-anywhere">
                {[pathOf(folders), ...labels.slice(0, 3)].filter(Boolean).join(' · ')}
              </span>
            </label>
          </li>
        ))}
        {shown.length === 0 && <li className="text-muted p-4">No project matches. Clear a filter.</li>}
      </ul>
    </>
  );
}
