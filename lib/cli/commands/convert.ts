import { exportDocument, withoutSecrets } from '@/lib/formats/export';
import { noteText, type ExportOptions, type Target } from '@/lib/formats/format';
import { identityOf } from '@/lib/model/resource';
import type { Outcome } from '../outcome';
import { importFiles } from '../read-file';

type Options = ExportOptions & { to: Target; project?: string };

export async function convert(files: string[], { to, project, ...options }: Options): Promise<Outcome> {
  if (options.importBlocks && to !== 'terraform') throw new Error('--import-blocks is for --to terraform.');
  if (options.state === 'absent' && to !== 'ansible' && to !== 'gcloud')
    throw new Error('--state absent is for --to ansible and --to gcloud.');
  const { document, notCarried } = await importFiles(files, { project });
  const exported = exportDocument(document, to, options);
  const { resources } = document;
  const isUnused =
    project && resources.length > 0 && resources.every((one) => identityOf(one).project !== project);
  const notes = [
    ...(isUnused
      ? ['--project had no effect: it is for resources that name no project, and these all do.']
      : []),
    ...[...notCarried, ...exported.warnings].map(noteText),
  ];
  return {
    warnings: notes.map((note) => `Note: ${note}`),
    json: to === 'plumbline' ? withoutSecrets(document).document : { ...exported, notCarried },
    lines: () => [exported.text.replace(/\n$/, '')],
  };
}
