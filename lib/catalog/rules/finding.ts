import type { Json } from '@/lib/model/json';
import { formatPath, type Path } from '@/lib/model/path';
import type { Problem } from '@/lib/model/problem';
import { linkOf, type Resource } from '@/lib/model/resource';

export interface QuickFix {
  label: string;
  edits: { path: Path; value?: Json }[];
}

/** A problem as a rule states it: about the resource being checked, unless it names another. */
export interface Finding extends Pick<Problem, 'severity' | 'rule' | 'message' | 'fix'> {
  path: Path;
  resource?: Resource;
  quickFix?: QuickFix;
}

export type Findings = Iterable<Finding>;

const finding =
  (severity: Problem['severity']) =>
  (rule: string, path: Path, message: string, fix: string, quickFix?: QuickFix): Finding => ({
    severity,
    rule,
    path,
    message,
    fix,
    quickFix,
  });

export const error = finding('error');
export const warning = finding('warning');

export const setTo = (path: Path, value: Json, label = `Set to ${value}`): QuickFix => ({
  label,
  edits: [{ path, value }],
});

export const removing = (label: string, ...paths: Path[]): QuickFix => ({
  label,
  edits: paths.map((path) => ({ path })),
});

export function toProblem(
  { severity, rule, path, message, fix, quickFix, ...rest }: Finding,
  checked: Resource,
): Problem {
  const resource = linkOf(rest.resource ?? checked);
  const problem = { severity, rule, resource, path: formatPath(path), message, fix };
  if (!quickFix) return problem;
  const edits = quickFix.edits.map((edit) => ({ resource, ...edit, path: formatPath(edit.path) }));
  return { ...problem, quickFix: { label: quickFix.label, edits } };
}
