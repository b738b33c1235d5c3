import { inPiece } from '@/lib/db/client';
import { findMarked, storeMarks } from '@/lib/db/marks';
import { findLive } from '@/lib/db/snapshots';
import { batchesOf } from '@/lib/model/group-by';
import type { Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { byLink } from '@/lib/plan/inputs';
import type { Mark } from '@/lib/plan/marks';
import { neighbourhoodOf, type Edited } from '@/lib/plan/neighbourhood';

/** Beyond either of these, loading the whole project is quicker. */
const MOST_MARKS = 5_000;
const MOST_SEARCHES = 16;
const MARKED_AT_ONCE = 250;

/** Resources that were read just now, and hide the stored ones. `undefined` is gone. */
export type Fresh = ReadonlyMap<Link, Resource | undefined>;

/** A project as it was last seen, loaded only as far as one edit needs it. */
export class StoredProject {
  private loaded = new Map<Link, Resource>();
  private readonly searched = new Set<Mark>();
  private searches = 0;
  private isWhole = false;

  constructor(
    private readonly projectId: string,
    private readonly edited: Edited,
  ) {}

  /** Only for a link that a neighbourhood has led to. */
  lastSeen(link: Link): Resource | undefined {
    return this.loaded.get(link);
  }

  /** The edit's neighbourhood, or more. `outside` are resources that no scan of this project stores. */
  async near(fresh: Fresh, outside: Resource[] = []): Promise<Resource[]> {
    while (!this.isWhole) {
      const known = this.beneath(fresh);
      const { resources, marks } = neighbourhoodOf(this.edited, [...known, ...outside]);
      const wanted = [...marks].filter((mark) => !this.searched.has(mark));
      const found = new Set(resources);
      if (wanted.length === 0) return known.filter((resource) => found.has(resource));
      if (marks.size > MOST_MARKS || ++this.searches > MOST_SEARCHES) break;
      await this.search(wanted);
    }
    return this.whole(fresh);
  }

  async whole(fresh: Fresh): Promise<Resource[]> {
    if (!this.isWhole) this.loaded = byLink(await findLive([this.projectId]));
    this.isWhole = true;
    return this.beneath(fresh);
  }

  private async search(marks: Mark[]): Promise<void> {
    const rows = await findMarked(this.projectId, marks);
    for (const mark of marks) this.searched.add(mark);
    for (const { resource } of rows) this.loaded.set(linkOf(resource), resource);
    const unmarked = rows.filter(({ isUnmarked }) => isUnmarked);
    for (const batch of batchesOf(unmarked, MARKED_AT_ONCE))
      await inPiece(this.projectId, () => storeMarks(this.projectId, batch));
  }

  /** In the order of their links, so that a plan does not depend on which answer came first. */
  private beneath(fresh: Fresh): Resource[] {
    const all = new Map([...this.loaded, ...fresh]);
    return [...all.keys()].sort().flatMap((link) => all.get(link) ?? []);
  }
}
