import dynamic from 'next/dynamic';
import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { Notice } from '@/components/ui/notice';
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
  const { yaml } = opened.state;
  const document = useDeferredValue(opened.state.document);
  const written = useMemo(() => (yaml ? undefined : documentToYaml(document)), [yaml, document]);
  const text = yaml?.text ?? written ?? '';
  const links = document.resources.map(linkOf);
  const fault = yaml?.error && { line: yaml.error.line ?? 1, column: yaml.error.column ?? 1 };

  const marks: YamlMark[] = fault
    ? [{ ...fault, severity: 'error', message: yaml.error?.message ?? '' }]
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
          onText={(typed) => opened.dispatch({ type: 'yaml', text: typed })}
        />
      </div>
      {fault && (
        <div className="bg-surface sticky bottom-0 z-10 border-t p-3">
          <BrokenYamlNotice opened={opened} onOpen={() => showFault({ ...fault, focus: true })} />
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
          <Button onClick={() => opened.dispatch({ type: 'discard-yaml' })}>Discard this text</Button>
        </>
      }
    >
      Your text is kept, and the forms wait until it can be read.
    </Notice>
  );
}
