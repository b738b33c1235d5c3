'use client';

import { useState, type ReactNode } from 'react';
import { PageForm } from '@/components/form/page-form';
import { Textarea } from '@/components/ui/input';
import { commentAction } from '../actions';

export function CommentBox({ id }: { id: string }): ReactNode {
  const [sent, setSent] = useState(0);
  return (
    <div className="print:hidden [&>form]:gap-2">
      <PageForm
        key={sent}
        keptAs={`comment ${id}`}
        action={(values) => commentAction(id, null, values)}
        submit="Comment"
        submitVariant="secondary"
        onDone={() => setSent(sent + 1)}
      >
        <Textarea
          name="comment"
          aria-label="Your comment"
          placeholder="Ask or explain something"
          rows={2}
          required
        />
      </PageForm>
    </div>
  );
}
