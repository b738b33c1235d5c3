import type { ReactNode } from 'react';
import { Notice } from './notice';
import { ProblemList } from './problem-list';
import type { ActionFailure } from './use-action';

export function FailureNotice({ failure }: { failure: ActionFailure | undefined }): ReactNode {
  if (!failure) return null;
  const { message, problems = [] } = failure;
  const isInTitle = problems.length === 1 && message.includes(problems[0].message);
  return (
    <Notice role="alert" tone="danger" title={message}>
      {problems.length > 0 && (
        <ProblemList problems={isInTitle ? [{ ...problems[0], message: '' }] : problems} />
      )}
    </Notice>
  );
}
