import type { FieldAddress } from '@/lib/diff/diff';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { isObject, type Json, type JsonObject } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { formatPath, parsePath, type Path } from '@/lib/model/path';
import { isPlaybook, readAnsible } from './ansible/read';
import { DocumentError } from './document-error';
import { inFile, parseValues } from './document-text';
import type { NamedText, Note, SourceFormat } from './format';
import { isGcloudExport, readGcloudExports } from './gcloud/read';
import { isManifest } from './kcc/manifests';
import { readKcc } from './kcc/read';
import { MAX_BYTES, TOO_LARGE } from './limits';
import { toolPathOf } from './mapping/read-fields';
import { Reading, type ParsedFile } from './mapping/reading';
import { joinDocuments } from './read-document';
import { TERRAFORM } from './terraform/dialect';
import { isPlan, isTerraformJson } from './terraform/instances';
import { readTerraform } from './terraform/read';

export interface ImportOptions {
  /** The project of resources whose source names none. */
  project?: string;
}

export interface Imported {
  format: SourceFormat;
  /** It may hold several load balancers, and secrets in the clear. */
  document: LoadBalancerDocument;
  notCarried: Note[];
  /** The fields whose values the source has but doesn't give, such as a link that a plan has yet to learn. */
  unknown: Map<Link, Path[]>;
  /** Terraform's own address and attribute for a field, where the source is Terraform's. */
  inTerraform(field: FieldAddress): FieldAddress | undefined;
}

type Recognised = ParsedFile & { format: SourceFormat };

const HCL =
  /^[ \t]*(?:(?:resource|module|provider|variable|data|output)[ \t]+"[^"\n]+"[^\n{]*|terraform[ \t]*|locals[ \t]*)\{/m;
const NOT_A_STATE =
  'This is Terraform configuration, which only Terraform can evaluate. Run "terraform show -json > state.json" for what exists, or "terraform plan -out plan && terraform show -json plan > plan.json" for what is planned, and give that file.';

function formatOf(values: Json[]): SourceFormat {
  const [first = null] = values.filter((value) => value !== null);
  if (isTerraformJson(first)) return isPlan(first) ? 'terraform-plan' : 'terraform-state';
  if (isObject(first) && isObject(first.resource) && !first.selfLink) throw new DocumentError(NOT_A_STATE);
  if (values.some(isManifest)) return 'kcc';
  if (values.some(isPlaybook)) return 'ansible';
  return values.some((value) => isObject(value) && 'resources' in value) ? 'plumbline' : 'gcloud';
}

function recognise({ name, text: source }: NamedText): Recognised {
  const text = source.replace(/^\uFEFF/, '');
  return inFile({ name, text }, () => {
    let values: Json[];
    try {
      values = parseValues(text, isPlaybook);
    } catch (error) {
      throw HCL.test(text) ? new DocumentError(NOT_A_STATE) : error;
    }
    // Some HCL is, by chance, YAML too.
    if (!values.some((value) => Array.isArray(value) || isObject(value)) && HCL.test(text))
      throw new DocumentError(NOT_A_STATE);
    return { name, text, values, format: formatOf(values) };
  });
}

/** Reads files of any known format as one document. Throws a `DocumentError`. */
export function importTexts(texts: NamedText[], options: ImportOptions = {}): Imported {
  if (texts.length > 1 && texts.reduce((sum, { text }) => sum + text.length, 0) > MAX_BYTES)
    throw new DocumentError(TOO_LARGE);
  const files = texts.map(recognise);
  const reading = new Reading(options.project);
  const documents: LoadBalancerDocument[] = [];
  const exports: ParsedFile[] = [];
  for (const file of files)
    inFile(file, () => {
      const { format, values } = file;
      if (format.startsWith('terraform'))
        readTerraform(values.find(isObject) as JsonObject, file.name, reading);
      else if (format === 'ansible') readAnsible(file, reading);
      else if (format === 'gcloud' && isGcloudExport(values)) exports.push(file);
      else if (format !== 'kcc') documents.push(joinDocuments(values));
    });
  readKcc(
    files.filter(({ format }) => format === 'kcc'),
    reading,
  );
  if (exports.length > 0)
    readGcloudExports(
      exports,
      documents.flatMap(({ resources }) => resources),
      reading,
    );
  if (documents.length < files.length || files.length === 0) documents.push(reading.document);

  const formats = [...new Set(files.map(({ format }) => format))];
  return {
    format: formats.length === 1 ? formats[0] : 'mixed',
    document: documents.length === 1 ? documents[0] : joinDocuments(documents),
    notCarried: reading.notes,
    unknown: reading.unknown,
    inTerraform({ resource: link, path }) {
      const origin = reading.origins.get(link);
      if (
        !origin ||
        !files.some(({ name, format }) => name === origin.file && format.startsWith('terraform'))
      )
        return undefined;
      return {
        resource: origin.subject,
        path: formatPath(toolPathOf(TERRAFORM, partsOf(link), parsePath(path))),
      };
    },
  };
}
