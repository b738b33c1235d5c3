import { defaultOf, fieldAt } from '@/lib/catalog/catalog';
import { graphOf } from '@/lib/catalog/graph/document-graph';
import type { ResourceGraph } from '@/lib/catalog/graph/graph';
import { levelOf, levelsOf } from '@/lib/catalog/levels';
import { asWritten } from '@/lib/diff/writable';
import { isCollection, nounOf } from '@/lib/model/collections';
import { subjectOf, type LoadBalancerDocument } from '@/lib/model/document';
import type { Json } from '@/lib/model/json';
import { parentOf, toComputeLink, toLink, type Link } from '@/lib/model/link';
import { formatPath, type Path } from '@/lib/model/path';
import { collectionOf, identityOf, linkOf, nameOf, type Resource } from '@/lib/model/resource';
import { canOwn, SUBJECTS } from '@/lib/model/subjects';
import { DocumentError, quote } from '../document-error';
import { commented, noteText, type Note } from '../format';
import { matchesAny, snakeCase, type Dialect, type Slot } from './dialect';
import { explicit, isWithheld } from './explicit';
import { refusedIfIncomplete } from './incomplete';
import type { Kind } from './kinds';
import { writeFields, type FieldWriter, type Tree } from './write-fields';

/** Names go into identifiers, comments and commands unquoted. Google allows fewer than these. */
const PLAIN_LINK = /^\w[\w.:-]*(\/\w[\w.:-]*)*$/;

export interface Variable {
  name: string;
  description: string;
}

export function kindOf(resource: Resource): Kind {
  const { collection, scope } = identityOf(resource);
  if (!isCollection(collection)) throw new Error(`${collection} is not in the catalog.`);
  return { collection, level: levelOf(scope) };
}

export const isSecret = (slot: Slot, value: Json): boolean =>
  Boolean(slot.field.secret) || (/^(pemC|c)ertificate$/.test(slot.key) && isWithheld(value));

/** What every export shares: which resources to write and in which order, their names, and the warnings. */
export class Writing {
  readonly warnings: Note[] = [];
  readonly variables: Variable[] = [];
  /** Each comes after all that it refers to. */
  readonly resources: Resource[];
  /** That of the frontend, and usually of all the rest. */
  readonly project?: string;
  private readonly graph: ResourceGraph;
  private readonly written = new Map<Link, Resource>();
  private readonly names = new Set<string>();

  /** `whyNot` gives the reason why the tool cannot make a resource, beyond the kinds that its dialect lacks. */
  constructor(
    readonly document: LoadBalancerDocument,
    readonly dialect: Dialect,
    whyNot: (resource: Resource) => string | undefined = () => undefined,
  ) {
    this.graph = graphOf(document);
    const wanted = new Set<Resource>();
    for (const resource of document.resources) {
      const reason = this.reasonToSkip(resource) ?? whyNot(resource);
      if (reason) this.warn(resource, [], reason);
      else wanted.add(resource);
    }
    for (const [resource, error] of refusedIfIncomplete(document, wanted, dialect)) {
      wanted.delete(resource);
      this.warn(
        resource,
        [],
        `${cannotMake(dialect, 'this')} It lacks a field that Google requires here: ${error}`,
      );
    }
    const visit = (resource: Resource | undefined): void => {
      if (!resource || !wanted.delete(resource)) return;
      for (const { link } of this.graph.referencesOf(resource)) visit(this.graph.get(link));
      this.written.set(linkOf(resource), asWritten(explicit(resource), this.graph));
      for (const key of this.unsent(resource))
        if (!isAsGoogleSetsIt(resource, key)) this.warn(resource, [key], UNSENT);
    };
    [...wanted].forEach(visit);
    this.resources = [...this.written.values()];
    this.project = this.resources.map(identityOf).at(-1)?.project;
    for (const resource of document.context ?? []) this.warn(resource, [], ONLY_REFERRED_TO);
    for (const { resource, path } of document.setAside ?? [])
      this.warnings.push({ subject: resource, path, message: 'This value is set aside, so it is left out.' });
  }

  private reasonToSkip(resource: Resource): string | undefined {
    if (!canOwn(subjectOf(this.document), collectionOf(resource))) return ONLY_REFERRED_TO;
    if (!PLAIN_LINK.test(linkOf(resource)))
      throw new DocumentError(
        `${quote(linkOf(resource))} is not a name that Google allows. Rename it first.`,
      );
    const { collection, level } = kindOf(resource);
    if (identityOf(resource).api && !this.dialect.hasCertificateManager)
      return `The export for ${this.dialect.tool} does not cover Certificate Manager, so this is left out. Create it first, or export to Terraform.`;
    if (collection === 'securityPolicies' && !this.dialect.hasCloudArmor)
      return `The export for ${this.dialect.tool} does not cover Cloud Armor, so this is left out. Export to Terraform or Config Connector.`;
    if (levelsOf(collection).includes(level) && !matchesAny(this.dialect.lacks, `${level}/${collection}`))
      return undefined;
    return cannotMake(this.dialect, `a ${level} ${nounOf(collection)}`);
  }

  warn(resource: Resource, path: Path, message: string): void {
    this.warnings.push({ subject: linkOf(resource), path: formatPath(path), message });
  }

  fields<Leaf>(resource: Resource, leaf: FieldWriter<Leaf>['leaf']): Tree<Leaf> {
    const warn = (path: Path, message: string): void => this.warn(resource, path, message);
    return writeFields(resource, { dialect: this.dialect, leaf, warn });
  }

  /** The fields that the document has and the export leaves out, because Google refuses them in a write. */
  unsent(resource: Resource): string[] {
    const original = this.graph.at(linkOf(resource))!;
    const written = asWritten(original, this.graph);
    return Object.keys(original).filter((key) => !(key in written));
  }

  /** What a value refers to: its link, if it is one, and the resource, if this export makes it. */
  referent(from: Resource, slot: Slot, text: string): { link?: Link; made?: Resource } {
    const isAddress = slot.key === 'IPAddress';
    if (!isAddress && slot.itemType.kind !== 'reference') return {};
    const link = toComputeLink(text, identityOf(from).project);
    const address = isAddress ? this.graph.addressOf(from) : undefined;
    return {
      link,
      made: this.written.get(address ? linkOf(address) : (toLink(text, identityOf(from).project) ?? '')),
    };
  }

  /** The link of an entry's map, and the map if this export makes it. */
  mapOf(entry: Resource): { link: Link; made?: Resource } | undefined {
    const link = parentOf(identityOf(entry));
    return link ? { link, made: this.written.get(link) } : undefined;
  }

  /** `name`, or `name_2` if that is taken in this namespace. */
  claim(name: string, namespace = '', separator = '_'): string {
    let free = name;
    for (let count = 2; this.names.has(`${namespace} ${free}`); count++) free = name + separator + count;
    this.names.add(`${namespace} ${free}`);
    return free;
  }

  /** Declares the variable that stands for a secret. */
  variable(resource: Resource, key: string): string {
    const name = this.claim(identifier(`${nameOf(resource)}_${snakeCase(key)}`));
    const what = identifier(snakeCase(key)).replaceAll('_', ' ');
    const description = `The ${what} of the ${nounOf(collectionOf(resource))} ${nameOf(resource)}`;
    this.variables.push({ name, description });
    return name;
  }

  /** For a tool that has no way to make endpoints or signed URL keys. */
  leaveOutMembers(): void {
    for (const path of ['endpoints', 'signedUrlKeys'] as const)
      for (const [subject, members] of Object.entries(this.document[path] ?? {}))
        if (members.length > 0)
          this.warnings.push({
            subject,
            path,
            message: `${this.dialect.tool} cannot express these, so they are left out.`,
          });
  }

  /** The comment at the top of the file. The warnings travel with it. */
  heading(...advice: string[]): string {
    const { name } = this.document;
    const warnings = this.warnings.filter(({ message }) => message !== ONLY_REFERRED_TO).map(noteText);
    return commented([
      `${name ? `The ${SUBJECTS[subjectOf(this.document)].noun} ${name}` : 'Load balancer resources'}, exported by Plumbline.`,
      ...advice,
      ...(warnings.length > 0
        ? ['', 'Differences from the original:', ...warnings.map((text) => `- ${text}`)]
        : []),
    ]);
  }
}

function isAsGoogleSetsIt(resource: Resource, key: string): boolean {
  const field = fieldAt(collectionOf(resource), [key])!;
  return [defaultOf(field, resource, resource), ...(field.alsoFilledAs ?? [])].includes(resource[key]);
}

const UNSENT = 'Google refuses this field in a write to such a resource, so it is left out.';

const ONLY_REFERRED_TO =
  'The load balancer only refers to this, so it is not written. It must exist already.';

export const cannotMake = ({ tool }: Dialect, what: string): string =>
  `${tool} cannot make ${what}, so it is left out. Create it first with another tool.`;

export const identifier = (name: string): string => name.replaceAll(/\W+/g, '_').replace(/^(?=\d)/, '_');
