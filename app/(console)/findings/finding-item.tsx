import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { ProjectName } from '@/components/project/project-name';
import { WriterBadge } from '@/components/project/writer-badge';
import { ActionButton } from '@/components/ui/action-button';
import { Badge } from '@/components/ui/badge';
import { CopyButton } from '@/components/ui/copy-button';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Time } from '@/components/ui/time';
import type { Tone } from '@/components/ui/tone';
import { whyNot } from '@/components/ui/why-not';
import { CHECKS, type FindingSeverity } from '@/lib/findings/checks';
import { lastSegment } from '@/lib/model/link';
import { capitalised } from '@/lib/model/words';
import type { FindingView } from '@/lib/services/views/findings';
import { urls } from '@/lib/urls';
import { endWaiverAction } from './actions';

const TONES: Record<FindingSeverity, Tone> = { high: 'danger', medium: 'warning', low: 'neutral' };
const MOST_NAMED = 3;

interface FindingItemProps {
  finding: FindingView;
  isTicked: boolean;
  onTick?: (isOn: boolean) => void;
}

export function FindingItem({ finding, isTicked, onTick }: FindingItemProps): ReactNode {
  const { check, severity, project, resource, loadBalancers, writer, message, waiver, batchId, may } =
    finding;
  const title = check ? CHECKS[check].title : 'Any check';
  return (
    <li className="flex gap-3 px-4 py-2.5">
      {onTick && (
        <label className="-mx-1.5 flex size-6 shrink-0 items-center justify-center print:hidden">
          <input
            type="checkbox"
            className="accent-accent"
            aria-label={`${title}: ${lastSegment(resource ?? '')} in ${project.name}`}
            checked={isTicked}
            onChange={({ target }) => onTick(target.checked)}
          />
        </label>
      )}
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-x-6 gap-y-1 md:grid-cols-[minmax(0,1fr)_16rem]">
        <div className="grid grid-cols-1 content-start gap-0.5 wrap-anywhere">
          <p className="flex min-h-6 flex-wrap items-center gap-x-2">
            <span className="font-medium">{title}</span>
            {severity ? (
              <Badge tone={TONES[severity]}>{capitalised(severity)}</Badge>
            ) : (
              <Badge>Not checked</Badge>
            )}
            {batchId && (
              <Link href={urls.batch(batchId)} className="link text-xs">
                A fix is proposed
              </Link>
            )}
          </p>
          <p>{message}</p>
          {waiver && (
            <div className="bg-sunken my-1 flex flex-wrap items-center justify-between gap-2 rounded-md px-2.5 py-1.5">
              <p className="min-w-0 whitespace-pre-wrap">
                Waived by {waiver.userName} until <Time at={waiver.expiresAt} />: {waiver.reason}
              </p>
              <ActionButton
                size="sm"
                disabledReason={whyNot(may.waive)}
                action={endWaiverAction.bind(null, waiver.id)}
              >
                End waiver
              </ActionButton>
            </div>
          )}
          {finding.fix && <HowToFix finding={finding} />}
        </div>
        <div className="grid grid-cols-1 content-start gap-0.5 md:pt-0.5">
          {loadBalancers.slice(0, MOST_NAMED).map(({ id, name }) => (
            <Mono key={id ?? name} className="min-h-6">
              {id ? (
                <Link href={urls.loadBalancer(id)} className="link">
                  {name}
                </Link>
              ) : (
                name
              )}
            </Mono>
          ))}
          {loadBalancers.length > MOST_NAMED && (
            <p className="text-muted text-xs">and {loadBalancers.length - MOST_NAMED} more</p>
          )}
          <p className="text-muted flex flex-wrap items-center gap-x-2 gap-y-1 text-xs">
            <ProjectName project={project} />
            {resource && <WriterBadge writer={writer} />}
          </p>
        </div>
      </div>
    </li>
  );
}

function HowToFix({ finding }: { finding: FindingView }): ReactNode {
  const { fix, remedy, snippet, resource, since, may } = finding;
  return (
    <details className="group">
      <summary className="text-muted flex min-h-6 w-fit items-center gap-1 text-xs">
        <ChevronRight aria-hidden className="size-3.5 group-open:rotate-90" />
        How to fix it{snippet && `, with a snippet for ${snippet.language}`}
      </summary>
      <div className="grid grid-cols-1 justify-items-start gap-2 py-1.5">
        <p>
          {fix}{' '}
          {may.fix.allowed
            ? `Select it and choose Fix, and Plumbline will ${remedy}.`
            : (snippet || remedy) && may.fix.reason}
        </p>
        {snippet && (
          <>
            <pre
              tabIndex={0}
              className="bg-sunken w-full overflow-x-auto rounded-md border p-3 font-mono text-xs"
            >
              {snippet.text}
            </pre>
            <CopyButton text={snippet.text} label="Copy the snippet" />
          </>
        )}
        <p className="text-muted text-xs">
          <Mono>{resource}</Mono> · since <Time at={since} />
        </p>
      </div>
    </details>
  );
}
