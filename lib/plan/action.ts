import type { Comparison } from '@/lib/diff/compare';
import { diffResource } from '@/lib/diff/diff';
import type { Link } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import type { Step } from './types';

/** A step that has not been put in order yet. */
export type Action = Omit<Step, 'after'> & {
  needs: Set<Action>;
  /** Others may use the resource before this is done. */
  incidental?: boolean;
};

export type CallDetails = Pick<Action, 'method' | 'reason' | 'traffic'> &
  Partial<Pick<Action, 'replaces' | 'request' | 'changes' | 'incidental'>>;

/** The calls on one resource. They run one at a time, and each expects what the one before leaves. */
export class ActionChain {
  readonly actions: Action[] = [];

  constructor(
    readonly link: Link,
    public state: Resource | undefined,
    private readonly comparison: Comparison,
    private readonly ignored: string[] = [],
  ) {}

  add(details: CallDetails, result: Resource | undefined): Action {
    const isNew = this.actions.some(({ method }) => method === 'insert');
    const action: Action = {
      resource: this.link,
      changes: diffResource(this.state, result, this.comparison),
      ...details,
      ...(this.state && { expected: this.state }),
      ...(result && { result }),
      ...(this.ignored.length > 0 && { ignored: this.ignored }),
      ...(isNew && { followsInsert: true }),
      needs: new Set(this.actions.slice(-1)),
    };
    this.actions.push(action);
    this.state = result;
    return action;
  }
}
