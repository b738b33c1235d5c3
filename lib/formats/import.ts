import { graphOf } from '@/lib/catalog/graph/document-graph';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import type { FieldAddress } from '@/lib/diff/diff';
import { documentOf, withResource, withRootsOwned, type LoadBalancerDocument } from '@/lib/model/document';
import { isObject, type Json, type JsonObject } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { formatPath, parsePath } from '@/lib/model/path';
import { linkOf, nameOf } from '@/lib/model/resource';
import { kindOfLinks } from '@/lib/model/subjects';
import type { Unknowns } from '@/lib/model/unknown';
import type { Prior } from '@/lib/plan/transitions';
import { isPlaybook, readAnsible } from './ansible/read';
import { DocumentError } from './document-error';
import { inFile, parseValues } from './document-text';
import type { NamedText, Note, SourceFormat } from './format';
import { bodiesIn, isGcloudExport, readGcloudExports } from './gcloud/read';
import { isManifest } from './kcc/manifests';
import { readKcc } from './kcc/read';
import { MAX_BYTES, MAX_MATCHERS, TOO_LARGE, TOO_MANY_MATCHERS } from './limits';
import { toolPathOf } from './mapping/read-fields';
import { Reading, type ParsedFile } from './mapping/reading';
import { homesOf, isPathMatcher, mapAround, withMatcher } from './path-matcher';
import { joinDocuments } from './read-document';
import { TERRAFORM } from './terraform/dialect';
import { isPlan, isTerraformJson } from './terraform/instances';
import { readTerraform } from './terraform/read';

export interface ImportOptions {
  /** The project of resources whose source names none. */
  project?: string;
  /** Only a Terraform plan will do. Anything else is refused in these words. */
  unlessPlan?: string;
}

export interface Imported {
  format: SourceFormat;
  /** It may hold several load balancers, and secrets in the clear. */
  document: LoadBalancerDocument;
  /** Where the source is one bare path matcher. A console takes this in the document's place, to find its URL map. */
  matcher?: JsonObject;
  notCarried: Note[];
  unknown: Unknowns;
  /** Where the source is a Terraform plan that changes what exists. `document` is what it ends with. */
  prior?: Prior;
  /** Where the source is one Terraform plan: its JSON, and the address of each resource before and after it. */
  plan?: { json: JsonObject; addresses: Record<'before' | 'after', Map<Link, string>> };
  /** The JSON of each Terraform state and plan among the files, which says what is sensitive. */
  terraformJson(): JsonObject[];
  /** Terraform's own address and attribute for a field, where the source is Terraform's. */
  inTerraform(field: FieldAddress): FieldAddress | undefined;
}

type Recognised = ParsedFile & { format: SourceFormat };

const HCL =
  /^[ \t]*(?:(?:resource|module|provider|variable|data|output)[ \t]+"[^"\n]+"[^\n{]*|terraform[ \t]*|locals[ \t]*)\{/m;
const NOT_A_STATE =
  'This is Terraform configuration, which only Terraform can evaluate. Run "terraform show -json > state.json" for what exists, or "terraform plan -out plan && terraform show -json plan > plan.json" for what is planned, and give that file.';

/** What `terraform plan` itself prints: a log with `-json`, and text without. */
const PLAN_OUTPUT =
  /^\{"@level":"\w+","@message":|(?:Terraform|OpenTofu) (?:will perform the following actions|used the selected providers)/m;

const NOT_A_PLAN =
  'This is what "terraform plan" prints, which leaves out values. Run "terraform plan -out plan && terraform show -json plan > plan.json", and give that file.';

function formatOf(values: Json[]): SourceFormat {
  const [first = null] = values.filter((value) => value !== null);
  if (isTerraformJson(first)) return isPlan(first) ? 'terraform-plan' : 'terraform-state';
  if (isObject(first) && isObject(first.resource) && !first.selfLink) throw new DocumentError(NOT_A_STATE);
  if (values.some(isManifest)) return 'kcc';
  if (values.some(isPlaybook)) return 'ansible';
  const bodies = bodiesIn(values);
  if (bodies.length > 0 && bodies.every(isPathMatcher)) return 'path-matcher';
  return values.some((value) => isObject(value) && 'resources' in value) ? 'plumbline' : 'gcloud';
}

function recognise({ name, text: source }: NamedText, unlessPlan?: string): Recognised {
  const text = source.replace(/^\uFEFF/, '');
  return inFile({ name, text }, () => {
    let values: Json[];
    try {
      values = parseValues(text, isPlaybook);
    } catch (error) {
      if (PLAN_OUTPUT.test(text)) throw new DocumentError(NOT_A_PLAN);
      if (HCL.test(text)) throw new DocumentError(NOT_A_STATE);
      // For a plan that was cut short, the parser's error says where.
      throw unlessPlan && !text.includes('"format_version"') ? new DocumentError(unlessPlan) : error;
    }
    // Some HCL is, by chance, YAML too.
    if (!values.some((value) => Array.isArray(value) || isObject(value)) && HCL.test(text))
      throw new DocumentError(NOT_A_STATE);
    const format = formatOf(values);
    if (unlessPlan && format !== 'terraform-plan') throw new DocumentError(unlessPlan);
    return { name, text, values, format };
  });
}

/** Each goes into the one URL map of the other files that it belongs to, or else into a map of its own. */
function withMatchers(
  document: LoadBalancerDocument,
  matchers: JsonObject[],
  reading: Reading,
): LoadBalancerDocument {
  if (matchers.length > MAX_MATCHERS) throw new DocumentError(TOO_MANY_MATCHERS);
  if (matchers.length === 0) return document;
  const known = graphOf(document);
  const maps = new ResourceGraph(document.resources).all('urlMaps');
  return matchers.reduce<LoadBalancerDocument>((result, matcher) => {
    const homes = homesOf(matcher, maps, known);
    const graph = graphOf(result);
    if (homes.length === 1)
      return withResource(result, withMatcher(graph.at(linkOf(homes[0]))!, matcher, known));
    const map = mapAround(matcher, () => reading.fallbackProject(), known);
    if (graph.at(linkOf(map)))
      throw new DocumentError(
        `A path matcher would replace the URL map ${nameOf(map)}. Give it another name.`,
      );
    return withResource(result, map);
  }, document);
}

/** With no part of a load balancer beside them, policies or a certificate map are what the source is of. */
function asSubject(document: LoadBalancerDocument): LoadBalancerDocument {
  const { resources, context = [], ...rest } = withRootsOwned(document);
  const kind = kindOfLinks(resources.map(linkOf));
  return kind === 'load-balancer'
    ? document
    : { ...rest, ...documentOf(resources, rest.name, kind), ...(context.length > 0 && { context }) };
}

const addressesIn = (reading: Reading | undefined): Map<Link, string> =>
  new Map([...(reading?.origins ?? [])].map(([link, { subject }]) => [link, subject]));

/** Reads files of any known format as one document. Throws a `DocumentError`. */
export function importTexts(texts: NamedText[], options: ImportOptions = {}): Imported {
  if (texts.length > 1 && texts.reduce((sum, { text }) => sum + text.length, 0) > MAX_BYTES)
    throw new DocumentError(TOO_LARGE);
  const files = texts.map((text) => recognise(text, options.unlessPlan));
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
      else if (format !== 'kcc' && format !== 'path-matcher') documents.push(joinDocuments(values));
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
  if (documents.length < files.length || files.length === 0)
    documents.push(
      files.some(({ format }) => format === 'terraform-plan')
        ? reading.document
        : asSubject(reading.document),
    );

  const matchers = files.flatMap(({ format, values }) =>
    format === 'path-matcher' ? bodiesIn(values).filter(isPathMatcher) : [],
  );
  const formats = [...new Set(files.map(({ format }) => format))];
  return {
    format: formats.length === 1 ? formats[0] : 'mixed',
    document: withMatchers(
      documents.length === 1 ? documents[0] : joinDocuments(documents),
      matchers,
      reading,
    ),
    matcher: files.length === 1 && matchers.length === 1 ? matchers[0] : undefined,
    notCarried: reading.notes,
    unknown: reading.unknown,
    prior: reading.prior && { document: reading.prior.reading.document, updated: reading.prior.updated },
    plan:
      files.length === 1 && formats[0] === 'terraform-plan'
        ? {
            json: files[0].values.find(isObject) as JsonObject,
            addresses: { before: addressesIn(reading.prior?.reading), after: addressesIn(reading) },
          }
        : undefined,
    terraformJson: () =>
      files.flatMap(({ format, values }) => (format.startsWith('terraform') ? values.filter(isObject) : [])),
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
