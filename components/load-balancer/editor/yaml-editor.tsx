import { useMemo, useRef, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { Notice } from '@/components/ui/notice';
import { documentToYaml } from '@/lib/formats/document-text';
import type { OpenDraft } from './use-draft';

export function YamlEditor({ opened }: { opened: OpenDraft }): ReactNode {
  const { document, yaml } = opened.state;
  const text = useMemo(() => yaml?.text ?? documentToYaml(document), [yaml, document]);
  const box = useRef<HTMLTextAreaElement>(null);
  const gutter = useRef<HTMLPreElement>(null);
  const lines = text.split('\n');

  function goToError(): void {
    const { line = 1, column = 1 } = yaml?.error ?? {};
    const offset = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
    box.current?.setSelectionRange(offset, offset + 1);
    box.current?.focus();
    box.current?.scrollTo({
      top: (box.current.scrollHeight * line) / lines.length - box.current.clientHeight / 2,
    });
  }

  return (
    <Card
      title="The whole document"
      description="The same load balancer as in the forms, in the Compute API’s own fields."
      actions={<CopyButton text={text} label="Copy" />}
      flush
    >
      <div className="flex h-[60dvh] min-h-80 font-mono text-[13px] leading-5">
        <pre
          ref={gutter}
          aria-hidden
          className="text-faint bg-sunken shrink-0 overflow-hidden rounded-bl-lg px-3 pt-3 pb-10 text-right select-none"
        >
          {lines.map((_, index) => index + 1).join('\n')}
        </pre>
        <textarea
          ref={box}
          aria-label="YAML"
          aria-invalid={yaml?.error ? true : undefined}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          value={text}
          onChange={({ target }) => opened.dispatch({ type: 'yaml', text: target.value })}
          onScroll={({ currentTarget }) => gutter.current?.scrollTo({ top: currentTarget.scrollTop })}
          className="min-w-0 flex-1 resize-none p-3 -outline-offset-2"
        />
      </div>
      {yaml?.error && (
        <div className="bg-surface sticky bottom-0 rounded-b-lg border-t p-3">
          <BrokenYamlNotice opened={opened} onOpen={goToError} />
        </div>
      )}
    </Card>
  );
}

export function BrokenYamlNotice({ opened, onOpen }: { opened: OpenDraft; onOpen: () => void }): ReactNode {
  return (
    <Notice
      role="alert"
      tone="danger"
      title={opened.state.yaml?.error?.message}
      action={
        <>
          <Button onClick={onOpen}>Show me</Button>
          <Button onClick={() => opened.dispatch({ type: 'discard-yaml' })}>
            Go back to the last readable YAML
          </Button>
        </>
      }
    >
      Your text is kept, and the forms wait until it can be read.
    </Notice>
  );
}
