import { Suspense, type ReactNode } from 'react';
import { HealthStateBadge } from '@/components/load-balancer/health-badge';
import { TrafficCharts } from '@/components/traffic/charts';
import { inUnit, linesOf } from '@/components/traffic/lines';
import { Simulated } from '@/components/traffic/period';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/mono';
import { Time } from '@/components/ui/time';
import type { Tone } from '@/components/ui/tone';
import type { Figures, Look } from '@/lib/canary/rollout';
import { lastSegment } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';
import { getTraffic } from '@/lib/services/traffic/traffic';
import type { RolloutView } from '@/lib/services/views/rollouts';

const VERDICTS: Record<Look['verdict'], [string, Tone]> = {
  fine: ['Passed', 'success'],
  worse: ['Worse', 'danger'],
  unhealthy: ['Unhealthy', 'danger'],
  unknown: ['No result', 'neutral'],
};

const MEASURES: [string, (figures: Figures) => string][] = [
  ['Requests', ({ requests }) => requests.toLocaleString('en')],
  [
    'Errors (5xx)',
    ({ requests, errors }) => inUnit(requests > 0 ? (100 * errors) / requests : null, 'percent'),
  ],
  ['Latency (median)', ({ medianMs = null }) => inUnit(medianMs, 'ms')],
  ['Latency (p95)', ({ p95Ms = null }) => inUnit(p95Ms, 'ms')],
];

/** The split, and the figures that the last verdict rests on. */
export function Comparison({
  rollout: { route, share, look, status, finishedAt },
}: {
  rollout: RolloutView;
}): ReactNode {
  const [old, next] = route ? [route.from, route.to].map(lastSegment) : ['Before', 'Now'];
  const [words, tone] = VERDICTS[look?.verdict ?? 'unknown'];
  const { compared, health } = look ?? {};
  const isJudged = status === 'running' || status === 'paused';
  return (
    <Card
      title={route ? 'Old and new service' : 'Before and now'}
      description={
        look && (
          <>
            Last check: <Time at={look.at} />
          </>
        )
      }
      actions={
        <Badge tone={tone} dot>
          {words}
        </Badge>
      }
      flush
    >
      <div className="grid grid-cols-1 gap-3 p-4">
        {share !== undefined && <Split share={share} old={old} next={next} hasEnded={Boolean(finishedAt)} />}
        <p className="wrap-anywhere">
          {look?.detail ??
            (isJudged ? 'Plumbline is about to check this stage.' : 'This stage was not checked.')}
        </p>
      </div>
      {health && (
        <table aria-label="Errors, latency and health" className="w-full table-fixed border-t text-right">
          <thead>
            <tr className="[&>th]:py-2 [&>th]:pr-4">
              <th scope="col" className="eyebrow pl-4 text-left">
                {compared ? countOf(compared.minutes, 'minute') : 'So far'}
              </th>
              {[old, next].map((name) => (
                <th key={name} scope="col" className="font-medium">
                  {route ? <Mono>{name}</Mono> : name}
                  {route && name === old && compared?.isEarlier && (
                    <span className="text-muted block text-xs font-normal">before this stage</span>
                  )}
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="tabular-nums [&_td]:pr-4 [&_th]:py-1.5 [&_th]:pl-4 [&_th]:text-left [&_th]:font-normal [&>tr]:border-t">
            {MEASURES.map(([title, show]) => (
              <tr key={title}>
                <th scope="row">{title}</th>
                <td>{compared ? show(compared.old) : '–'}</td>
                <td>{compared ? show(compared.next) : '–'}</td>
              </tr>
            ))}
            <tr>
              <th scope="row">Health</th>
              <td>{health.old ? <HealthStateBadge health={health.old} /> : '–'}</td>
              <td>
                <HealthStateBadge health={health.next} />
              </td>
            </tr>
          </tbody>
        </table>
      )}
    </Card>
  );
}

type SplitProps = { share: number; old: string; next: string; hasEnded: boolean };

function Split({ share, old, next, hasEnded }: SplitProps): ReactNode {
  const rest = Number((100 - share).toFixed(1));
  return (
    <div
      role="group"
      aria-label={hasEnded ? 'The split when it ended' : 'The split'}
      className="grid gap-1.5"
    >
      <div className="grid grid-cols-2 gap-4">
        <p>
          <span className="block text-xl font-semibold tabular-nums">{rest}%</span>
          <Mono>{old}</Mono>
        </p>
        <p className="text-right">
          <span className="text-accent block text-xl font-semibold tabular-nums">{share}%</span>
          <Mono>{next}</Mono>
        </p>
      </div>
      <div aria-hidden className="flex h-3 gap-0.5 overflow-hidden rounded-full">
        {rest > 0 && <span className="bg-line-strong min-w-1" style={{ flex: rest }} />}
        {share > 0 && <span className="bg-accent min-w-1" style={{ flex: share }} />}
      </div>
    </div>
  );
}

type TrafficProps = { user: User; rollout: RolloutView };

export function RolloutTraffic(props: TrafficProps): ReactNode {
  const { project, finishedAt } = props.rollout;
  return (
    <Card
      title={finishedAt ? 'The hour before it ended' : 'The last hour'}
      actions={project.connection !== 'google' && <Simulated />}
      flush
    >
      <Suspense
        fallback={<p className="text-muted grid h-48 place-items-center">Asking Cloud Monitoring…</p>}
      >
        <Charts {...props} />
      </Suspense>
    </Card>
  );
}

async function Charts({
  user,
  rollout: { loadBalancer, route, finishedAt },
}: TrafficProps): Promise<ReactNode> {
  const view = await getTraffic(user, loadBalancer.id, { until: finishedAt });
  const say = (text: string): ReactNode => (
    <p className="text-muted px-4 py-6 text-center wrap-anywhere">{text}</p>
  );
  if ('unavailable' in view) return say(view.unavailable);
  const names = route && [route.to, route.from].map(lastSegment);
  const { measures, lines: all } = linesOf(view);
  // The new service comes first, so that it has the colour that it has in the split.
  const lines = names?.flatMap((name) => linesOf(view, name).lines) ?? all;
  if (lines.length === 0) return say('Cloud Monitoring has no traffic for this period.');
  return (
    <TrafficCharts
      measures={measures}
      lines={lines}
      times={view.times.map((time) => Date.parse(time))}
      span={[Date.parse(view.from), Date.parse(view.to)]}
      marks={view.marks}
    />
  );
}
