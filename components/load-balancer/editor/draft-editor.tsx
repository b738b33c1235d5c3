'use client';

import { useMemo, type MouseEvent, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Tabs } from '@/components/ui/tabs';
import { countOf } from '@/components/ui/words';
import { resourcesIn, siteOf } from '@/lib/catalog/blueprints/site';
import { graphOf } from '@/lib/model/document';
import type { Link } from '@/lib/model/link';
import { TYPES } from '@/lib/model/load-balancer-types';
import { isError } from '@/lib/model/problem';
import { describeLink, linkOf } from '@/lib/model/resource';
import type { DraftView } from '@/lib/services/views/drafts';
import { urls } from '@/lib/urls';
import { RequestPathDiagram } from '../diagram';
import { EditorContext, type Editor } from './editor-context';
import { EditorHeader, type DraftActions } from './editor-header';
import { ProblemSummary } from './problem-summary';
import { ResourceList } from './resource-list';
import { ResourcePanel } from './resource-panel';
import { sectionOf, SECTIONS } from './sections';
import { SetAsideList } from './set-aside-list';
import { useDraft } from './use-draft';
import { usePlace } from './use-place';
import { useProblems } from './use-problems';
import { BrokenYamlNotice, YamlEditor } from './yaml-editor';

export function DraftEditor({ draft, actions }: { draft: DraftView; actions: DraftActions }): ReactNode {
  const opened = useDraft(draft, actions.save);
  const { state, dispatch } = opened;
  const { document, surroundings, unparsed } = state;
  const checked = useProblems(state, draft);
  const { problems } = checked;
  const { section, resource, target, go } = usePlace(draft.id);
  const graph = useMemo(() => graphOf(document, surroundings), [document, surroundings]);

  const editor = useMemo((): Editor => {
    const own = new Set(document.resources.map(linkOf));
    const open = (link: Link, path?: string): void => go({ section: sectionOf(link), resource: link, path });
    return {
      draft,
      document,
      site: siteOf(document, draft.project.name, surroundings),
      open,
      replace: (next) => dispatch({ type: 'replace', document: next }),
      replaceAndOpen: (added) => {
        dispatch({ type: 'replace', document: added.document });
        open(added.link);
      },
      host: {
        graph,
        problems,
        unparsed,
        target,
        edit: (edits) => dispatch({ type: 'edit', edits }),
        keepUnparsed: (entry) => dispatch({ type: 'unparsed', entry }),
        openerOf: (link) => (own.has(link) ? () => open(link) : undefined),
      },
    };
  }, [draft, document, surroundings, graph, problems, unparsed, target, go, dispatch]);

  const listed = section.groups.flatMap(({ collections }) => resourcesIn(document, ...collections));
  const selected = listed.find((candidate) => linkOf(candidate) === resource) ?? listed.at(0);
  const errors = problems.filter(isError);
  const isRouted =
    ['application', 'mesh'].includes(TYPES[editor.site.type].family) ||
    resourcesIn(document, 'urlMaps').length > 0;

  /** A group that belongs to somebody else is edited where it is used. */
  function select(link: Link): void {
    const editable = [link, ...graph.usersOf(link).map(linkOf)].find((other) => editor.host.openerOf(other));
    if (editable) editor.open(editable);
  }

  const tabs = SECTIONS.filter(({ id }) => id !== 'routing' || isRouted).map(({ id, label }) => {
    const count =
      id === 'yaml'
        ? Number(Boolean(state.yaml?.error))
        : errors.filter((error) => sectionOf(error.resource) === id).length;
    return {
      label,
      href: urls.draft(draft.id, { section: id }),
      current: id === section.id,
      badge: count > 0 && <Badge tone="danger">{countOf(count, 'error')}</Badge>,
      onClick: (event: MouseEvent) => {
        if (event.metaKey || event.ctrlKey) return;
        event.preventDefault();
        go({ section: id });
      },
    };
  });
  const frozen = Boolean(state.yaml?.error);

  return (
    <EditorContext value={editor}>
      <EditorHeader opened={opened} checked={checked} actions={actions} />
      <Card>
        <RequestPathDiagram
          document={document}
          surroundings={surroundings}
          marks={Object.fromEntries(errors.map((error) => [error.resource, 'error']))}
          selected={selected && linkOf(selected)}
          onSelect={select}
        />
      </Card>
      <Tabs label="Sections" tabs={tabs} />
      {frozen && section.id !== 'yaml' && (
        <BrokenYamlNotice opened={opened} onOpen={() => go({ section: 'yaml' })} />
      )}
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[17rem_minmax(0,1fr)]">
        <div
          inert={frozen}
          className="-m-1 grid grid-cols-1 gap-4 p-1 inert:opacity-50 lg:sticky lg:top-4 lg:max-h-[calc(100dvh-2rem)] lg:overflow-y-auto"
        >
          {section.id !== 'yaml' && <ResourceList section={section} selected={selected} />}
          <SetAsideList />
          <ProblemSummary alreadyLive={checked.alreadyLive} />
        </div>
        {section.id === 'yaml' ? (
          <YamlEditor opened={opened} />
        ) : (
          <div inert={frozen} className="grid grid-cols-1 gap-5 inert:opacity-50">
            <ResourcePanel
              key={selected && describeLink(linkOf(selected))}
              section={section}
              resource={selected}
            />
          </div>
        )}
      </div>
    </EditorContext>
  );
}
