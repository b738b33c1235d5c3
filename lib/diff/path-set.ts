import { toLink, type Link } from '@/lib/model/link';

/** Every path that holds this one, from the whole resource inwards. */
function ancestorsOf(path: string): string[] {
  if (path === '') return [];
  return ['', ...[...path.matchAll(/[.[]/g)].map(({ index }) => path.slice(0, index))];
}

/** Keyed paths in one resource. They are never parsed, since a key may hold any character. */
export class PathSet {
  private readonly paths: Set<string>;
  private readonly ancestors: Set<string>;

  constructor(paths: Iterable<string>) {
    this.paths = new Set(paths);
    this.ancestors = new Set([...this.paths].flatMap(ancestorsOf));
  }

  static byResource(fields: { resource: Link; path: string }[]): Map<Link, PathSet> {
    const paths = new Map<Link, string[]>();
    for (const { resource, path } of fields) {
      const link = toLink(resource) ?? resource;
      if (!paths.has(link)) paths.set(link, []);
      paths.get(link)?.push(path);
    }
    return new Map([...paths].map(([link, list]) => [link, new PathSet(list)]));
  }

  has(path: string): boolean {
    return this.paths.has(path);
  }

  /** Whether one of the paths lies inside this one. */
  reachesInto(path: string): boolean {
    return this.ancestors.has(path);
  }

  /** Whether this path is one of them or lies inside one. */
  covers(path: string): boolean {
    return this.has(path) || ancestorsOf(path).some((ancestor) => this.has(ancestor));
  }

  overlaps(path: string): boolean {
    return this.reachesInto(path) || this.covers(path);
  }
}
