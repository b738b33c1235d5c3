import type { FieldAddress } from '@/lib/diff/diff';

/** What Plumbline reads, in words. */
export const SOURCE_FORMATS = {
  plumbline: 'Plumbline document',
  gcloud: 'gcloud or API output',
  'terraform-state': 'Terraform state',
  'terraform-plan': 'Terraform plan',
  kcc: 'Config Connector manifests',
  ansible: 'Ansible playbook',
  'path-matcher': 'Path matcher',
  mixed: 'Several formats',
} as const;

export type SourceFormat = keyof typeof SOURCE_FORMATS;

/** What Plumbline writes. `fileEnding` follows the load balancer's name. */
export const TARGETS = {
  plumbline: { label: 'Plumbline document', fileEnding: '.yaml' },
  terraform: { label: 'Terraform', fileEnding: '.tf' },
  kcc: { label: 'Config Connector', fileEnding: '.kcc.yaml' },
  ansible: { label: 'Ansible playbook', fileEnding: '.playbook.yml' },
  gcloud: { label: 'gcloud script', fileEnding: '.sh' },
} as const;

export type Target = keyof typeof TARGETS;

export const ALL_TARGETS = Object.keys(TARGETS) as [Target, ...Target[]];

export interface NamedText {
  /** For messages only: the format is recognised from the content. */
  name: string;
  text: string;
}

/** Something that was changed or left out. It never holds a secret. */
export type Note = {
  /** What it is about, in the source's own words: a Terraform address, a task, a manifest or a link. */
  subject: string;
  /** The field, or empty for the whole of the subject. */
  path: string;
  /** Whole sentences. */
  message: string;
  file?: string;
  line?: number;
  /** It is no part of a load balancer, as a DNS record is not. */
  unrelated?: true;
  /**
   * It is about what a plan does not know yet: a `value` of a resource, a `part` that was left out for that, or a
   * computed block that a `dynamic-block` may set.
   */
  doubt?: 'value' | 'part' | 'dynamic-block';
};

export interface ExportOptions {
  /** Terraform: add `import` blocks, for resources that exist already. */
  importBlocks?: boolean;
  /** Ansible and gcloud: `absent` removes the resources. */
  state?: 'present' | 'absent';
  /** The paths of ignore rules: fields that somebody else manages. The document holds their live values. */
  ignored?: FieldAddress[];
  /** What else the reader should know. The file carries it too. */
  notes?: Note[];
}

export interface Written {
  text: string;
  /** What the target cannot express. */
  warnings: Note[];
}

export function noteText({ file, line, subject, path, message }: Note): string {
  const place = [file, line].filter(Boolean).join(':');
  return [place, [subject, path].filter(Boolean).join(' '), message].filter(Boolean).join(': ');
}

/** Lines of a comment, in any of the formats. */
export const commented = (lines: string[]): string =>
  lines.map((line) => `# ${line.replaceAll(/[\p{C}\p{Zl}\p{Zp}]/gu, ' ')}`.trimEnd()).join('\n');
