import type { Titled } from '@/lib/catalog/graph/outline';
import type { OverallHealth, Verdict } from '@/lib/model/health';
import type { Link } from '@/lib/model/link';
import type { Writer } from '@/lib/model/owner-signs';
import type { ChangeSummary } from './changes';
import type { ProjectRef } from './projects';

export const LONGEST_SEARCH = 4_000;

/** Where one load balancer sends a URL. */
export type FoundRoute = {
  loadBalancer: Titled & { writer: Writer };
  project: ProjectRef;
  /** The URL that was followed, and then each that it redirects to. */
  urls: string[];
  /** The last rule, in words. A Network load balancer has none. */
  rule?: string;
  /** A bucket has no health. */
  services: { link: Link; percent: number; health?: Verdict }[];
  /** Why it reaches no service, where it doesn't. */
  ending?: string;
  /** Why the URL may not come to this load balancer at all. */
  doubt?: string;
};

export const FOUND_KINDS = ['routes', 'loadBalancers', 'resources', 'changes'] as const;

export type FoundKind = (typeof FOUND_KINDS)[number];

/** What to say of a kind that has more matches than were given. */
export const THERE_ARE_MORE: Record<FoundKind, string> = {
  routes:
    'More load balancers have this host or address. Search the Load balancers page for it to see them all.',
  loadBalancers: 'More load balancers match. Type more of the name, or search the Load balancers page.',
  resources: 'More resources match. Type more of the name.',
  changes: 'More changes match. Search the Changes page to see them all.',
};

export type Found = {
  routes: FoundRoute[];
  /** `matches` are its hosts, addresses and Kubernetes names that hold the text. */
  loadBalancers: (Titled & {
    writer: Writer;
    project: ProjectRef;
    matches: string[];
    health: OverallHealth;
  })[];
  /** `usedBy` is absent where no load balancer that Plumbline has uses it. */
  resources: { link: Link; project: ProjectRef; usedBy?: Titled }[];
  changes: ChangeSummary[];
  /** The kinds of which only the first few are given. */
  more: FoundKind[];
};
