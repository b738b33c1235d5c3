import type { Imported, ImportOptions } from '@/lib/formats/import';
import { reviewAsMarkdown, reviewAsText } from '@/lib/formats/review/report';
import { NO_PLAN, reviewDocuments, reviewPlan } from '@/lib/formats/review/review';
import type { SourceFindings } from '@/lib/formats/review/source-links';
import { RISK_KINDS } from '@/lib/journey/finding';
import { isError } from '@/lib/model/problem';
import { wordsOf } from '@/lib/model/words';
import type { Outcome } from '../outcome';
import { importFiles } from '../read-file';
import type { Heading } from './remote/publish';

type Options = ImportOptions &
  Omit<Heading, 'pullRequest'> & {
    url?: string[];
    markdown?: boolean;
    failOn?: string;
    source?: string;
    publish?: string;
  };

export async function review(
  file: string,
  liveFile: string | undefined,
  { url, markdown, failOn = '', project, source, publish: pullRequest, name, title, commit }: Options,
): Promise<Outcome> {
  if (pullRequest === undefined && (name ?? title ?? commit) !== undefined)
    throw new Error('--name, --title and --commit describe a published review. Add --publish.');
  const failing = kindsIn(failOn);
  const unlessPlan = liveFile ? undefined : `${NO_PLAN} Or give two files: desired and live.`;
  const desired = await importFiles([file], { project, unlessPlan });
  if (liveFile && (source ?? pullRequest) !== undefined)
    throw new Error('--source and --publish are for one Terraform plan, and not for two files.');
  const warnings: string[] = [];
  const findings = source
    ? await findingsIn(source, desired, (message) => warnings.push(message))
    : undefined;
  const found = liveFile
    ? reviewDocuments(desired, await importFiles([liveFile], { project }), url)
    : reviewPlan(desired, url, findings);
  const failures: string[] = [];
  if (pullRequest !== undefined) {
    const { publish } = await import('./remote/publish');
    // The report is worth having when the console is down.
    found.published = await publish(desired, findings, { pullRequest, name, title, commit }).catch(
      (error: Error) => {
        failures.push(`The review was not published. ${error.message}`);
        return { links: [], notes: ['It could not be published, so the console may show an earlier plan.'] };
      },
    );
  }
  return {
    json: found,
    failures,
    lines: () => (markdown ? [reviewAsMarkdown(found)] : reviewAsText(found)),
    warnings,
    isFinding: found.problems.some(isError) || found.risks.some(({ kind }) => failing.includes(kind)),
  };
}

/** The parser is loaded only here, so that a review without it starts at once. */
async function findingsIn(
  folder: string,
  plan: Imported,
  warn: (message: string) => void,
): Promise<SourceFindings> {
  const [{ readSource }, { askSource }] = await Promise.all([
    import('../read-source'),
    import('@/lib/formats/review/source-links'),
  ]);
  return askSource(plan, await readSource(folder, plan.plan!.json, warn));
}

function kindsIn(text: string): string[] {
  const kinds = wordsOf(text.toLowerCase());
  const wrong = kinds.find((kind) => ![...RISK_KINDS, 'any'].includes(kind));
  if (wrong)
    throw new Error(`--fail-on does not know "${wrong}". It takes any, or some of ${RISK_KINDS.join(', ')}.`);
  return kinds.includes('any') ? RISK_KINDS : kinds;
}
