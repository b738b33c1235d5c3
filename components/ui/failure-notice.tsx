import type { ReactNode } from 'react';
import { Notice } from './notice';
import { ProblemList } from './problem-list';
import type { ActionFailure } from './use-action';

export function FailureNotice({ failure }: { failure: ActionFailure | undefined }): ReactNode {
  if (!failure) return null;
  return (
    <Notice role="alert" tone="danger" title={failure.message}>
      {failure.problems?.length ? <ProblemList problems={failure.problems} /> : null}
    </Notice>
  );
}
