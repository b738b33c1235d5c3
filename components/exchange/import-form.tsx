'use client';

import { FileUp, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { sendKept, useKeptIn } from '@/components/form/kept-fields';
import { usePageForm } from '@/components/form/page-form';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FailureNotice } from '@/components/ui/failure-notice';
import { Mono } from '@/components/ui/mono';
import { SelectField } from '@/components/ui/select-field';
import { NoteField } from '@/components/ui/text-field';
import { useAction, type ActionResult } from '@/components/ui/use-action';
import type { Imported } from '@/lib/formats/import';
import { unknownValuesOf, type UnknownValue } from '@/lib/model/unknown';
import type { ImportPreview } from '@/lib/services/views/exchange';
import type { ProjectRef } from '@/lib/services/views/projects';
import { Preview } from './preview';

interface ImportFormProps {
  projects: ProjectRef[];
  initialProject: ProjectRef;
  actions: {
    preview: (
      projectId: string,
      document: unknown,
      unknownValues: UnknownValue[],
    ) => Promise<ActionResult<ImportPreview>>;
    draft: (
      projectId: string,
      document: unknown,
      key: string,
      unknownValues: UnknownValue[],
    ) => Promise<ActionResult>;
  };
}

/** A longer text is a copy of a file, and too slow to encrypt at each key. */
const LONGEST_KEPT = 200_000;

type Source = { project: ProjectRef; files: File[]; pasted: string };
type Result = { source: Source; imported: Imported; preview: ImportPreview };

export function ImportForm({ projects, initialProject, actions }: ImportFormProps): ReactNode {
  const form = usePageForm('import');
  const [kept, keep] = useKeptIn(form, 'pasted', '');
  const [entered, setEntered] = useState<Source>();
  const source = entered ?? { project: initialProject, files: [], pasted: kept };
  const [result, setResult] = useState<Result>();
  const { pending, failure, run, clear } = useAction();
  const { project, files, pasted } = source;

  function change(part: Partial<Source>): void {
    setEntered({ ...source, ...part });
    if (part.pasted !== undefined) keep(part.pasted.length > LONGEST_KEPT ? '' : part.pasted);
    clear();
  }

  async function read(): Promise<ActionResult<Result>> {
    const { readSources } = await import('./read-sources');
    const imported = await readSources(files, pasted, project.name);
    if (!imported.ok) return imported;
    const { matcher, document, unknown } = imported.value;
    const preview = await actions.preview(project.id, matcher ?? document, unknownValuesOf(unknown));
    return preview.ok
      ? { ok: true, value: { source, imported: imported.value, preview: preview.value } }
      : preview;
  }

  return (
    <div className="grid max-w-4xl grid-cols-1 gap-5">
      <Card>
        <div className="grid gap-4">
          <SelectField
            label="Into project"
            mono
            className="max-w-sm"
            value={project.id}
            options={projects.map(({ id, name }) => [id, name])}
            onChange={({ target }) => change({ project: projects[target.selectedIndex] })}
          />
          <SourcePicker files={files} onChange={(chosen) => change({ files: chosen })} />
          <NoteField
            label="Or paste"
            hint="The format is recognised from the content. For Terraform, use what terraform show -json prints. A path matcher from the Google Cloud console goes into the URL map that uses its backends."
            mono
            rows={5}
            value={pasted}
            onChange={({ target }) => change({ pasted: target.value })}
          />
          <FailureNotice failure={failure} />
          <Button
            variant="primary"
            className="justify-self-start"
            pending={pending}
            disabledReason={
              files.length > 0 || pasted.trim() ? undefined : 'Choose a file or paste some text first.'
            }
            onClick={() => {
              setEntered(source);
              run(read, setResult);
            }}
          >
            Preview
          </Button>
        </div>
      </Card>
      {result?.source === source && (
        <Preview
          project={project}
          imported={result.imported}
          preview={result.preview}
          draft={(key) =>
            sendKept(form, () =>
              actions.draft(
                project.id,
                result.imported.matcher ?? result.imported.document,
                key,
                unknownValuesOf(result.imported.unknown),
              ),
            )
          }
        />
      )}
    </div>
  );
}

/** The input covers the whole area, so the browser itself takes a click, a key or a dropped file. */
function SourcePicker({ files, onChange }: { files: File[]; onChange: (files: File[]) => void }): ReactNode {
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
