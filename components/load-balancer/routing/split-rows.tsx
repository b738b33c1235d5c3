import type { ReactNode } from 'react';
import { FieldGroup } from '@/components/form/field-group';
import { Fold } from '@/components/form/fold';
import { isWithin, useFormScope } from '@/components/form/form-host';
import { ProblemNotes, ProblemsAt } from '@/components/form/problem-notes';
import { ReferenceControl, TypablePicker } from '@/components/form/reference-control';
import { RemoveButton } from '@/components/form/remove-button';
import { useBox } from '@/components/form/use-box';
import { cn } from '@/components/ui/cn';
import { Input } from '@/components/ui/input';
import { sharesOf, weightOf, withoutShare } from '@/lib/edit/destination';
import { asObjects, asString, type JsonObject } from '@/lib/model/json';
import { lastSegment } from '@/lib/model/link';
import { formatPath, valueAt, type Path } from '@/lib/model/path';
import { shadeOf, SplitBar } from './split-bar';

const nameAt = (split: JsonObject[], index: number): string =>
  lastSegment(asString(split[index].backendService) ?? `service ${index + 1}`);

/** A weighted split, typed as percentages. The first service takes what the others leave. */
export function SplitRows({ path }: { path: Path }): ReactNode {
  const { resource, set } = useFormScope();
  const split = asObjects(valueAt(resource, path));
  const headers = split.map((_, index) => [...path, index, 'headerAction']);
  return (
    <div role="group" aria-label="Split traffic" className="grid grid-cols-1 gap-2">
      <SplitBar shares={sharesOf(split.map(weightOf))} className="my-1 h-2" />
      {split.map((_, index) => (
        <ShareRow key={index} path={path} split={split} index={index} />
      ))}
      <div className="mr-32 ml-4.5">
        <TypablePicker
          box={{ kind: 'new-share', path }}
          path={[...path, split.length, 'backendService']}
          control={{ 'aria-label': 'Add a service to the split' }}
          prompt="Add a service…"
          onPick={(backendService) =>
            backendService && set([...path, split.length], { backendService, weight: 0 })
          }
        />
      </div>
      <ProblemsAt path={path} />
      <Fold
        plain
        title="Headers for each service"
        paths={headers}
        count={headers.filter((at) => valueAt(resource, at)).length}
      >
        {split.map((_, index) => (
          <div key={index} className="grid grid-cols-1 gap-2">
            <p className="font-mono text-[13px] wrap-anywhere">{nameAt(split, index)}</p>
            <FieldGroup path={[...path, index]} omit={['backendService', 'weight']} />
          </div>
        ))}
      </Fold>
    </div>
  );
}

function ShareRow({ path, split, index }: { path: Path; split: JsonObject[]; index: number }): ReactNode {
  const { host, problems, set } = useFormScope();
  const at = [...path, index];
  const name = nameAt(split, index);
  const shares = sharesOf(split.map(weightOf));
  const typing = useBox('share', [...at, 'weight']);
  const own = problems.filter(
    (problem) =>
      isWithin(problem.path, formatPath(at)) && !isWithin(problem.path, formatPath([...at, 'headerAction'])),
  );
  return (
    <>
      <div className="flex items-center gap-2">
        <span aria-hidden className={cn('size-2.5 shrink-0 rounded-sm', shadeOf(index))} />
        <ReferenceControl
          path={[...at, 'backendService']}
          prompt="Choose a service…"
          control={{ 'aria-label': `Service ${index + 1}` }}
        />
        {index === 0 ? (
          <output
            aria-label={`Share of ${name}`}
            title="100% minus the other services"
            className="w-21 shrink-0 px-2.75 text-right font-mono text-[13px]"
          >
            {shares[0]}%
          </output>
        ) : (
          <Input
            {...typing}
            mono
            aria-label={`Share of ${name}`}
            className="w-21 shrink-0 text-right"
            autoComplete="off"
          />
        )}
        <RemoveButton
          name={name}
          disabledReason={split.length === 1 ? 'A split needs a service.' : undefined}
          onClick={() => set(path, withoutShare(split, index))}
        />
      </div>
      <ProblemNotes problems={own} host={host} />
    </>
  );
}
