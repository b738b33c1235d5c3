import { useMemo, useState, type ReactNode } from 'react';
import { KeptFields } from '@/components/form/kept-fields';
import { Dialog } from '@/components/ui/dialog';
import { graphOf } from '@/lib/catalog/graph/document-graph';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { settledText } from '@/lib/edit/boxes';
import { withReturnedIps } from '@/lib/edit/edit-frontend';
import { addBackend, type Added } from '@/lib/edit/parts';
import { remedyFor } from '@/lib/edit/remedies';
import { siteOf } from '@/lib/edit/site';
import type { Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import { linkOf } from '@/lib/model/resource';
import type { OwnDraftView } from '@/lib/services/views/drafts';
import { CREATABLES } from '../create/creatables';
import type { Editor } from './editor-context';
import { unfinishedText } from './editor-state';
import { keptForm } from './kept-form';
import { sectionOf } from './sections';
import type { OpenDraft } from './use-draft';
import type { CurrentPlace } from './use-place';

/** All that the editor's parts can see and do, and the dialog of a resource that is being made. */
export function useEditorValue(
  draft: OwnDraftView,
  { state, shown, session: { dispatch } }: OpenDraft,
  { target, go }: CurrentPlace,
  problems: Problem[],
): [Editor, ReactNode] {
  const { surroundings } = state;
  const { document, waiting } = shown;
  const [dialog, setDialog] = useState<ReactNode>();
  const graph = useMemo(() => graphOf(document, surroundings), [document, surroundings]);
  const base = useMemo(() => new ResourceGraph(draft.base?.resources ?? []), [draft.base]);

  const editor = useMemo((): Editor => {
    const site = siteOf(document, draft.project.name, surroundings);
    const own = new Set(document.resources.map(linkOf));
    const open = (link: Link, path?: string): void => go({ section: sectionOf(link), resource: link, path });
    const replace: Editor['replace'] = (next, overwritten) =>
      dispatch({ type: 'replace', document: next, overwritten });
    function replaceAndOpen(added: Added): void {
      replace(draft.base ? withReturnedIps(added.document, document, draft.base) : added.document);
      open(added.link);
    }
    const create: Editor['create'] = (creatable, then, user) => {
      if ('add' in creatable) return then(creatable.add(document, site, user));
      const close = (): void => setDialog(undefined);
      const form = keptForm(draft, creatable.noun);
      setDialog(
        <Dialog open onOpenChange={close} title={`New ${creatable.noun}`}>
          <KeptFields form={form}>
            <creatable.Form
              finish={(added) => {
                form.write(undefined);
                close();
                then(added);
              }}
            />
          </KeptFields>
        </Dialog>,
      );
    };
    return {
      draft,
      document,
      beside: state.beside,
      site,
      open,
      replace,
      replaceAndOpen,
      create,
      host: {
        graph,
        problems,
        target,
        edit: (edits) => dispatch({ type: 'edit', edits }),
        textOf: (box) => unfinishedText(state, box) ?? settledText(document, box),
        isUnfinished: (box) => unfinishedText(state, box) !== undefined,
        type: (input, text) => dispatch({ type: 'type', input, text }),
        onBox: (type, input) => dispatch({ type, input }),
        openerOf: (link) => (own.has(link) ? () => open(link) : undefined),
        baseOf: (link) => base.get(link),
        addBackend: (service, group) =>
          dispatch({ type: 'update', change: (latest) => addBackend(latest, site, service, group) }),
        remediesFor(problem) {
          const text = waiting.find((one) => one.problem === problem);
          if (text) {
            const use = { label: 'Use it', run: () => dispatch({ type: 'finish', input: text.box }) };
            const discard = {
              label: 'Discard what I typed',
              run: () => dispatch({ type: 'discard', input: text.box }),
            };
            return text.isReadable ? [use, discard] : [discard];
          }
          const remedy = remedyFor(problem, document, site);
          return remedy ? [{ label: remedy.label, run: () => replaceAndOpen(remedy.apply()) }] : [];
        },
        creatorsFor: (collections, user) =>
          CREATABLES.filter(
            ({ collection, fits }) => collections.includes(collection) && fits(site.type),
          ).map((creatable) => ({
            label: `New ${creatable.noun}…`,
            start: (onCreated) =>
              create(
                creatable,
                (added) => {
                  replace(added.document);
                  onCreated(added.link);
                },
                user,
              ),
          })),
      },
    };
  }, [draft, document, surroundings, graph, base, problems, state, waiting, target, go, dispatch]);
  return [editor, dialog];
}
