import { parsePath, type Path } from '@/lib/model/path';
import type { Problem } from '@/lib/model/problem';
import { validateDocument } from '@/lib/plan/validate';
import type { Imported } from './import';
import { snakeCase } from './mapping/dialect';

/** Fields of which one is enough, so that an unknown one leaves a fault on any of them. */
const ALTERNATIVES = /^(default)?(service|routeAction|urlRedirect)$|^(target|backendService)$/i;

function bearsOn(unknown: Path, problem: Path): boolean {
  const differs = problem.findIndex((part, depth) => depth < unknown.length && part !== unknown[depth]);
  return differs < 0 || [unknown, problem].every((path) => ALTERNATIVES.test(String(path[differs])));
}

const inSnakeCase = (text: string): string =>
  text.replaceAll(/(?<![\w/-])[a-z]+([A-Z][a-z\d]+)+\b(?![/-])/g, snakeCase);

/** An import's problems, in its source's words. What the source leaves unknown is a warning, and never an error. */
export function checkImport({ document, unknown, notCarried, inTerraform }: Imported): Problem[] {
  const problems = validateDocument(document)
    .filter(({ resource, path }) => !unknown.get(resource)?.some((one) => bearsOn(one, parsePath(path))))
    .map((problem): Problem => {
      const place = inTerraform(problem);
      if (!place) return problem;
      const { quickFix: _quickFix, clashesWith, fix, ...rest } = problem;
      return {
        ...rest,
        ...place,
        fix: inSnakeCase(fix),
        clashesWith: clashesWith?.map((one) => inTerraform(one) ?? one),
      };
    });
  const unchecked = notCarried
    .filter(({ unrelated, subject }) => subject && !unrelated)
    .map((note): Problem => ({
      severity: 'warning',
      rule: 'unchecked',
      resource: note.subject,
      path: note.path,
      message: `Unchecked: ${note.message}${note.line ? ` (line ${note.line})` : ''}`,
      fix: 'Check it by hand, or validate what exists once it is applied.',
    }));
  return [...problems, ...unchecked];
}
