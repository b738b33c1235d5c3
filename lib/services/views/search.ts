import type { ChangeSummary } from './changes';
import type { ProjectRef } from './projects';

export type Found = {
  /** `matches` are its hosts and addresses that hold the text. */
  loadBalancers: { id: string; name: string; project: ProjectRef; matches: string[] }[];
  changes: ChangeSummary[];
};
