import type { ReactNode } from 'react';
import { ProjectName } from '@/components/project/project-name';
import { WriterBadge } from '@/components/project/writer-badge';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Cell, Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { SetTime } from '@/components/windows/set-time';
import type { ChangeSummary } from '@/lib/services/views/changes';
import { urls } from '@/lib/urls';
import { ChangeStatusBadge } from './change-status';
import { RiskBadges } from './risk-badges';

export function ChangeTable({ changes }: { changes: ChangeSummary[] }): ReactNode {
  return (
    <Table
      label="Changes"
      columns={['Change', 'Status', 'Risk', 'Load balancer', 'Proposed']}
      className="min-w-180"
    >
      {changes.map((change) => (
        <tr key={change.id}>
          <Cell>
            <Link href={urls.change(change.id)} className="link font-medium wrap-anywhere">
              {change.title}
            </Link>
            <p className="text-muted text-xs">by {change.authorName}</p>
          </Cell>
          <Cell>
            <div className="flex flex-wrap gap-1.5">
              <ChangeStatusBadge status={change.status} waitsFor={change.waitsFor} />
              {change.heldByRules && !change.waitsFor && <Badge tone="warning">Rule not met</Badge>}
              {change.isEmergency && <Badge tone="danger">Emergency</Badge>}
              {change.waitsForMe && <Badge tone="info">Waiting for you</Badge>}
            </div>
            <div className="mt-1 empty:hidden">
              <SetTime applyAt={change.applyAt} missedBecause={change.missedBecause} />
            </div>
          </Cell>
          <Cell>
            <RiskBadges marks={change.risks} />
          </Cell>
          <Cell>
            <Mono>{change.loadBalancerName}</Mono> {change.writer && <WriterBadge writer={change.writer} />}
            <p className="text-muted text-xs">
              <ProjectName project={change.project} />
            </p>
          </Cell>
          <Cell className="text-muted">
            <Time at={change.createdAt} />
          </Cell>
        </tr>
      ))}
    </Table>
  );
}
