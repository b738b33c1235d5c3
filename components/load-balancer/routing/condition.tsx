import { useState, type ReactNode } from 'react';
import { CheckField } from '@/components/form/check-field';
import { isWithin, useFormScope } from '@/components/form/form-host';
import { ProblemNotes } from '@/components/form/problem-notes';
import { RemoveButton } from '@/components/form/remove-button';
import { TextControl } from '@/components/form/text-controls';
import { useBox } from '@/components/form/use-box';
import { useTarget } from '@/components/form/use-target';
import { Input, Select } from '@/components/ui/input';
import { applicability } from '@/lib/catalog/applicability';
import { fieldAt } from '@/lib/catalog/catalog';
import { asObject, asString, type Json } from '@/lib/model/json';
import { formatPath, valueAt, type Path } from '@/lib/model/path';

const WORDS: Record<string, string> = {
  prefixMatch: 'starts with',
  fullPathMatch: 'is',
  exactMatch: 'is',
  suffixMatch: 'ends with',
  regexMatch: 'matches regex',
  pathTemplateMatch: 'fits template',
  presentMatch: 'is present',
  rangeMatch: 'is in range',
};

interface ConditionProps {
  noun: string;
  /** The object that holds the operator: a match, or one of its header or query tests. */
  path: Path;
  operators: string[];
  /** The field that names the header or the parameter. A path needs none. */
  nameKey?: string;
}

/** The API has a field for each operator, of which one may be set. Here that is a choice and a value. */
export function Condition({ noun, path, operators, nameKey }: ConditionProps): ReactNode {
  const { host, link, resource, usage, problems, set } = useFormScope();
  const test = asObject(valueAt(resource, path));
  const held = operators.filter((key) => test[key] !== undefined);
  const operator = held.at(0) ?? operators[0];
  const text = asString(test[operator]) ?? '';
  const typing = useBox('condition', [...path, operator]);
  const mine = (nameKey ? [path] : operators.map((key) => [...path, key])).map(formatPath);
  const isMine = (other: string): boolean => mine.some((own) => isWithin(other, own));
  const ref = useTarget<HTMLDivElement>(isMine);
  // The value and the unfinished text wait here while the operator has no box.
  const [parked, setParked] = useState({ text: '', typed: '' });

  const offered = operators.filter((key) => {
    const field = fieldAt('urlMaps', [...path, key]);
    return held.includes(key) || (field && applicability(field, usage, [...path, key]).applies);
  });
  function choose(next: string): void {
    const hasBox = (key: string): boolean => key !== 'presentMatch' && key !== 'rangeMatch';
    const kept = hasBox(operator) ? { text, typed: typing.value } : parked;
    const value: Json = next === 'presentMatch' ? true : next === 'rangeMatch' ? {} : kept.text;
    setParked(kept);
    host.edit(
      [...held, next].map((key) => ({
        resource: link,
        path: formatPath([...path, key]),
        value: key === next ? value : undefined,
      })),
    );
    if (hasBox(operator) || !hasBox(next) || kept.typed === kept.text) return;
    const box = { kind: 'condition', resource: link, path: formatPath([...path, next]) } as const;
    host.type(box, kept.typed);
    host.onBox('pause', box);
  }
  const bound = (key: string, label: string): ReactNode => (
    <TextControl
      path={[...path, 'rangeMatch', key]}
      type={{ kind: 'int64' }}
      placeholder={label}
      control={{ 'aria-label': `${noun}: ${label}` }}
    />
  );

  return (
    <div ref={ref} role="group" aria-label={noun} className="grid grid-cols-1 gap-1">
      <div className="flex flex-wrap items-center gap-1.5">
        <span className="w-12 font-medium">{noun.split(' ')[0]}</span>
        {nameKey && (
          <div className="flex-1 basis-28">
            <TextControl
              path={[...path, nameKey]}
              type={{ kind: 'string' }}
              placeholder="name"
              control={{ 'aria-label': `${noun} name` }}
            />
          </div>
        )}
        <Select
          aria-label={`${noun} test`}
          className="w-33"
          value={operator}
          onChange={({ target }) => choose(target.value)}
        >
          {offered.map((key) => (
            <option key={key} value={key}>
              {test[key] === false ? 'is absent' : WORDS[key]}
            </option>
          ))}
        </Select>
        <div className="flex flex-1 basis-32 gap-1.5">
          {operator === 'rangeMatch' ? (
            <>
              {bound('rangeStart', 'from')}
              {bound('rangeEnd', 'below')}
            </>
          ) : (
            operator !== 'presentMatch' && (
              <Input {...typing} mono autoComplete="off" aria-label={`${noun} value`} />
            )
          )}
        </div>
        {nameKey === 'headerName' && (
          <CheckField
            label="Not"
            checked={test.invertMatch === true}
            onChange={({ target }) => set([...path, 'invertMatch'], target.checked || undefined)}
          />
        )}
        {nameKey && (
          <RemoveButton
            name={`${noun.toLowerCase()} ${test[nameKey] ?? ''}`}
            onClick={() => set(path, undefined)}
          />
        )}
      </div>
      <ProblemNotes problems={problems.filter((problem) => isMine(problem.path))} host={host} />
      {held.length > 1 && (
        <p className="text-muted text-xs">
          It also has {held.slice(1).join(' and ')}. If you choose a test, the others are removed.
        </p>
      )}
    </div>
  );
}
