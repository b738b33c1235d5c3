import { isOwnable } from '@/lib/model/collections';
import { documentOf, type LoadBalancerDocument } from '@/lib/model/document';
import { append } from '@/lib/model/group-by';
import type { Json, JsonObject } from '@/lib/model/json';
import { formatLink, parseLink, type Link, type LinkParts } from '@/lib/model/link';
import { formatPath, type Path } from '@/lib/model/path';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { kindRootedAt } from '@/lib/model/subjects';
import type { Unknowns } from '@/lib/model/unknown';
import { DocumentError } from '../document-error';
import type { Note } from '../format';
import { MAX_RESOURCES, TOO_MANY } from '../limits';
import { readFields, type FieldReader } from './read-fields';

export const STAND_IN_PROJECT = 'my-project';

/** A file's top-level values: one for each YAML document. */
export interface ParsedFile {
  name: string;
  text: string;
  values: Json[];
}

export type Origin = Pick<Note, 'subject' | 'file' | 'line'>;

/** Gathers what the readers find, and what they leave behind. */
export class Reading {
  readonly notes: Note[] = [];
  readonly resources = new Map<Link, Resource>();
  readonly origins = new Map<Link, Origin>();
  readonly unknown: Unknowns = { fields: new Map(), awaited: new Map(), unplaced: new Set() };
  readonly endpoints: Record<Link, JsonObject[]> = {};
  readonly signedUrlKeys: NonNullable<LoadBalancerDocument['signedUrlKeys']> = {};
  /** What the Terraform plans among the sources start from. */
  prior?: { reading: Reading; updated: Link[] };

  constructor(readonly givenProject?: string) {}

  /** The project of a resource that names none. */
  fallbackProject(): string {
    if (!this.givenProject && !this.unknown.standInProject) {
      this.unknown.standInProject = STAND_IN_PROJECT;
      const message = `The source names no project, so ${STAND_IN_PROJECT} is used as a placeholder. Give the project.`;
      this.notes.push({ subject: '', path: '', message });
    }
    return this.givenProject ?? STAND_IN_PROJECT;
  }

  note(origin: Origin, path: Path, message: string, doubt?: Note['doubt']): void {
    this.notes.push({ ...origin, path: formatPath(path), message, ...(doubt && { doubt }) });
  }

  /** For what is no part of a load balancer. */
  passOver(origin: Origin, message = 'This is not part of a load balancer.'): void {
    this.notes.push({ ...origin, path: '', message, unrelated: true });
  }

  markUnknown(link: Link, path: Path): void {
    append(this.unknown.fields, link, path);
    // The tools tell a health check's type by its block.
    if (path.length === 1 && String(path[0]).endsWith('HealthCheck'))
      append(this.unknown.fields, link, ['type']);
  }

  markAwaited(link: Link, path: Path): void {
    this.markUnknown(link, path);
    append(this.unknown.awaited, link, path);
  }

  /** Reads a resource. Of one that is only ever referred to, the catalog knows a part, and the rest is one note. */
  read(origin: Origin, identity: LinkParts, source: JsonObject, reader: Omit<FieldReader, 'note'>): Resource {
    checkIdentity(origin, identity);
    const unread = new Set<string>();
    const resource = readFields(source, identity, {
      ...reader,
      note: (path, message) =>
        isOwnable(identity.collection) || kindRootedAt(formatLink(identity))
          ? this.note(origin, path, message)
          : unread.add(formatPath(path.filter((part) => typeof part === 'string'))),
    });
    if (unread.size > 0)
      this.passOver(
        origin,
        `Load balancers only refer to this, so these were not read: ${[...unread].join(', ')}.`,
      );
    return resource;
  }

  add(origin: Origin, resource: Resource): void {
    const link = linkOf(resource);
    const earlier = this.origins.get(link);
    if (earlier) this.note(earlier, [], `${origin.subject} gives ${link} again. The later one is used.`);
    this.resources.set(link, resource);
    this.origins.set(link, origin);
    if (this.resources.size > MAX_RESOURCES) throw new DocumentError(TOO_MANY, { file: origin.file });
  }

  get document(): LoadBalancerDocument {
    const all = [...this.resources.values()];
    const context = all.filter((resource) => !isOwnable(collectionOf(resource)));
    const { endpoints, signedUrlKeys } = this;
    return {
      ...documentOf(all.filter((resource) => isOwnable(collectionOf(resource)))),
      ...(context.length > 0 && { context }),
      ...(Object.keys(endpoints).length > 0 && { endpoints }),
      ...(Object.keys(signedUrlKeys).length > 0 && { signedUrlKeys }),
    };
  }
}

/** The value at fault is not quoted, because it may be sensitive. */
export function checkIdentity({ subject, file, line }: Origin, identity: LinkParts): void {
  if (parseLink(formatLink(identity))) return;
  const part = (['name', 'project'] as const).find((key) => !/^[^/]+$/.test(identity[key])) ?? 'location';
  throw new DocumentError(`The ${part} of ${subject} is empty or has a slash in it. Give a plain ${part}.`, {
    file,
    line,
  });
}
