'use client';

import { useMemo, useState, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import type { Tone } from '@/components/ui/tone';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { Link } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import { layOut } from './diagram-layout';
import { HealthBadge } from './health-badge';
import { requestPath, type PathNode } from './request-path';

export type Mark = 'added' | 'changed' | 'removed' | 'drifted' | 'error';

interface DiagramProps {
  nodes: PathNode[];
  marks?: Record<Link, Mark>;
  /** By the link of a group, or of a pool's instance. */
  health?: Record<Link, { healthy: number; total: number }>;
  selected?: Link;
  onSelect?: (link: Link) => void;
}

const MARK_TONES: Record<Mark, Tone> = {
  added: 'info',
  changed: 'info',
  removed: 'danger',
  drifted: 'warning',
  error: 'danger',
};
const ROWS_AT_FIRST = 5;

/** A node that is itself untouched has still changed when its certificate or health check comes or goes. */
function markOf(node: PathNode, marks: Record<Link, Mark>): Mark | undefined {
  const found = node.members.flatMap((link) => marks[link] ?? []);
  return (
    marks[node.link] ??
    found.find((mark) => mark === 'error' || mark === 'drifted') ??
    (found[0] && 'changed')
  );
}

type DocumentDiagramProps = Omit<DiagramProps, 'nodes'> & {
  /** To draw a removed resource, leave it in the document and mark it. */
  document: LoadBalancerDocument;
  surroundings?: Resource[];
};

/** For a document that is in the browser already. A server page gives `PathDiagram` the nodes alone. */
export function RequestPathDiagram({ document, surroundings, ...rest }: DocumentDiagramProps): ReactNode {
  const nodes = useMemo(() => requestPath(document, surroundings), [document, surroundings]);
  return <PathDiagram nodes={nodes} {...rest} />;
}

export function PathDiagram({ nodes, marks = {}, health = {}, selected, onSelect }: DiagramProps): ReactNode {
  const [expanded, setExpanded] = useState(false);
  if (nodes.length === 0) return <p className="text-muted">There are no resources that carry traffic.</p>;

  const current = (
    nodes.find((node) => node.link === selected) ??
    nodes.find((node) => selected && node.members.includes(selected))
  )?.link;
  const isNotable = (node: PathNode): boolean =>
    node.link === current ||
    markOf(node, marks) !== undefined ||
    health[node.link]?.healthy < health[node.link]?.total;
  const { rows, nodeWidth, columns, lines, hidden } = layOut(
    nodes,
    expanded ? Infinity : ROWS_AT_FIRST,
    isNotable,
  );
  const Box = onSelect ? 'button' : 'div';

  return (
    <div role="group" aria-label="Path of a request" tabIndex={0} className="relative overflow-x-auto p-0.5">
      {/* On a phone the stages stand one under another, so that no health badge is off screen. */}
      <div className="relative mt-5 flex justify-between max-sm:flex-col max-sm:gap-8 sm:min-w-180 print:min-w-0">
        <svg
          aria-hidden
          viewBox={`0 0 100 ${rows}`}
          preserveAspectRatio="none"
          className="absolute size-full max-sm:hidden"
        >
          {lines.map(({ from, to, path }) => (
            <path
              key={`${from} ${to}`}
              d={path}
              fill="none"
              vectorEffect="non-scaling-stroke"
              className={from === current || to === current ? 'stroke-accent' : 'stroke-line-strong'}
            />
          ))}
        </svg>
        {columns.map(({ stage, nodes: placed }) => (
          <div key={stage} className="relative max-sm:w-full!" style={{ width: `${nodeWidth}%` }}>
            <p aria-hidden className="eyebrow absolute -top-5">
              {stage}
            </p>
            <ul
              aria-label={stage}
              className="h-full grid-cols-1 sm:grid"
              style={{ gridTemplateRows: `repeat(${rows}, 1fr)` }}
            >
              {placed.map(({ node }) => {
                const mark = markOf(node, marks);
                return (
                  <li key={node.link} className="flex items-center py-1">
                    <Box
                      title={`${node.title}\n${node.detail}`}
                      onClick={onSelect && (() => onSelect(node.link))}
                      aria-current={node.link === current || undefined}
                      className={cn(
                        'bg-surface grid min-h-12 w-full grid-cols-1 content-center rounded-md border px-2.5 py-1 text-left',
                        onSelect && 'hover:border-line-strong',
                        mark === 'removed' && 'border-dashed',
                        node.link === current && 'border-accent hover:border-accent bg-accent-soft',
                      )}
                    >
                      <span className="flex min-h-5 flex-wrap items-center justify-between gap-x-2">
                        <span
                          className={cn(
                            'min-w-0 wrap-anywhere font-mono text-[13px]',
                            mark === 'removed' && 'line-through',
                          )}
                        >
                          {node.title}
                        </span>
                        {mark ? <Badge tone={MARK_TONES[mark]}>{mark}</Badge> : null}
                        {health[node.link] && <HealthBadge {...health[node.link]} />}
                      </span>
                      <span className="text-muted text-xs wrap-anywhere">{node.detail}</span>
                    </Box>
                  </li>
                );
              })}
            </ul>
          </div>
        ))}
      </div>
      {(hidden > 0 || expanded) && (
        <Button variant="ghost" size="sm" className="mt-2" onClick={() => setExpanded(!expanded)}>
          {expanded ? 'Show fewer' : `Show ${hidden} more`}
        </Button>
      )}
    </div>
  );
}
