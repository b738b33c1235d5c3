import { useDeferredValue, useMemo, useState } from 'react';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { isError, type Problem } from '@/lib/model/problem';
import { judgeAgainst, type Standing } from '@/lib/plan/verdict';
import { unparsedProblems, type EditorState } from './editor-state';

export interface Checked {
  /** The document that was judged. It trails the one being typed by a moment. */
  settled: LoadBalancerDocument;
  /** Errors first. */
  problems: Problem[];
  /** The errors that stop a proposal. */
  blocking: Problem[];
  alreadyLive: ReadonlySet<Problem>;
  /** Shows what the server refused the document for, until it is edited again. */
  showRefusal: (problems: Problem[]) => void;
}

const keyOf = ({ rule, resource, path }: Problem): string => `${rule} ${resource} ${path}`;

/** Validation trails typing, so that a large document never holds up a key press. */
export function useProblems({ document, unparsed }: EditorState, standing: Standing): Checked {
  const judge = useMemo(() => judgeAgainst(standing), [standing]);
  const settled = useDeferredValue(document);
  const { errors, alreadyLive, warnings } = useMemo(() => judge(settled), [judge, settled]);
  const [refusal, setRefusal] = useState<{ document: LoadBalancerDocument; problems: Problem[] }>();

  return useMemo(() => {
    const blocking = [...unparsedProblems({ document, unparsed }), ...errors];
    const found = [...blocking, ...alreadyLive, ...warnings];
    const known = new Set(found.map(keyOf));
    const refused =
      refusal?.document === document ? refusal.problems.filter((problem) => !known.has(keyOf(problem))) : [];
    return {
      problems: [...refused, ...found].toSorted((a, b) => +isError(b) - +isError(a)),
      settled,
      blocking,
      alreadyLive: new Set(alreadyLive),
      showRefusal: (problems) => setRefusal({ document, problems }),
    };
  }, [document, settled, unparsed, errors, alreadyLive, warnings, refusal]);
}
