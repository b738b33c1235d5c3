import type { LoadBalancerDocument } from '@/lib/model/document';
import { DocumentError } from './document-error';
import { documentToYaml } from './document-text';
import { TARGETS, type Note, type Target } from './format';

export interface ExportOptions {
  /** Terraform: add `import` blocks, for resources that exist already. */
  importBlocks?: boolean;
  /** Ansible and gcloud: `absent` removes the resources. */
  state?: 'present' | 'absent';
}

export interface Exported {
  text: string;
  fileName: string;
  /** What the target cannot express. */
  warnings: Note[];
}

export function exportDocument(
  document: LoadBalancerDocument,
  target: Target,
  _options: ExportOptions = {},
): Exported {
  if (target !== 'plumbline') throw new DocumentError(`${TARGETS[target].label} cannot be written yet.`);
  const stem = document.name?.replaceAll(/[^\w-]+/g, '-') || 'load-balancer';
  return { text: documentToYaml(document), fileName: stem + TARGETS[target].fileEnding, warnings: [] };
}
