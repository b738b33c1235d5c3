import dynamic from 'next/dynamic';
import { useMemo, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { Notice } from '@/components/ui/notice';
import { withComments } from '@/lib/edit/yaml-comments';
import { documentToYaml } from '@/lib/formats/document-text';
import type { Link } from '@/lib/model/link';
import { parsePath } from '@/lib/model/path';
import { linkOf } from '@/lib/model/resource';
import { useEditor } from '../editor/editor-context';
import type { OpenDraft } from '../editor/use-draft';
import type { Spot, YamlMark } from './yaml-box';

const YamlBox = dynamic(() => import('./yaml-box'), {
  ssr: false,
  loading: () => <p className="text-muted p-4">Loading the editor…</p>,
});

const MOST_MARKS = 200;

/** The same document as the forms edit, with each problem marked on its line. */
export function YamlView({ opened, reveal }: { opened: OpenDraft; reveal?: Link }): ReactNode {
  const { host } = useEditor();
  const { state, shown, session } = opened;
  const { unfinishedYaml, comments } = state.beside;
  const { document } = shown;
  const own = unfinishedYaml ?? (document === state.document ? state.written : undefined);
  const text = useMemo(
    () => own ?? withComments(documentToYaml(document), document, comments),
    [own, document, comments],
  );
  const links = document.resources.map(linkOf);
  const error = shown.waitingYaml?.error;
  const fault = error && { line: error.line ?? 1, column: error.column ?? 1 };

  const marks: YamlMark[] = fault
    ? [{ ...fault, severity: 'error', message: error.message }]
    : host.problems.slice(0, MOST_MARKS).map(({ resource, path, severity, message, fix, quickFix }) => ({
        path: ['resources', links.indexOf(resource), ...parsePath(path)],
        severity,
        message: `${message} ${fix}`,
        actions: quickFix && [{ name: quickFix.label, apply: () => host.edit(quickFix.edits) }],
      }));

  const index = reveal ? links.indexOf(reveal) : -1;
  const selected = useMemo(() => (index < 0 ? undefined : { path: ['resources', index] }), [index]);
  const [shownFault, showFault] = useState<Spot & { focus: true }>();

  return (
    <Card
      title="The whole document"
      description={
        reveal ? undefined : 'The same load balancer as in the forms, in the Compute API’s own fields.'
      }
      actions={<CopyButton text={text} label="Copy" />}
      className="overflow-clip"
      flush
    >
      <div className="h-[calc(100dvh-12rem)] min-h-80">
        <YamlBox
          text={text}
          marks={marks}
          reveal={(fault && shownFault) ?? selected}
          onText={(typed) => session.dispatch({ type: 'type', input: 'yaml', text: typed })}
          onEnd={(type) => session.dispatch({ type, input: 'yaml' })}
        />
      </div>
      {shown.waitingYaml && (
        <div className="bg-surface sticky bottom-0 z-10 border-t p-3">
          <WaitingYamlNotice opened={opened} onOpen={fault && (() => showFault({ ...fault, focus: true }))} />
        </div>
      )}
    </Card>
  );
}

export function WaitingYamlNotice({ opened, onOpen }: { opened: OpenDraft; onOpen?: () => void }): ReactNode {
  const { dispatch } = opened.session;
  const error = opened.shown.waitingYaml?.error;
  return (
    <Notice
      role="alert"
      tone={error ? 'danger' : 'warning'}
      title={error?.message ?? 'You were still typing in the YAML'}
      className="*:last:flex-wrap"
      action={
        <>
          {onOpen && <Button onClick={onOpen}>Show me</Button>}
          {!error && (
            <Button onClick={() => dispatch({ type: 'finish', input: 'yaml' })}>Use this text</Button>
          )}
          <Button onClick={() => dispatch({ type: 'discard', input: 'yaml' })}>Discard this text</Button>
        </>
      }
    >
      Your text is kept, but is not in the draft yet. The forms are locked until{' '}
      {error ? 'it can be read' : 'you use or discard it'}.
    </Notice>
  );
}
