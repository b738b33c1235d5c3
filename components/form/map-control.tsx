import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Input } from '@/components/ui/input';
import { Mono } from '@/components/ui/mono';
import { asObject, type Json } from '@/lib/model/json';
import { valueAt, type Path } from '@/lib/model/path';
import type { ControlProps } from './field-row';
import { useFormScope } from './form-host';
import { RemoveButton } from './remove-button';

/** Keys and values, such as labels. The map is written whole, because a key may hold a dot. */
export function MapControl({
  path,
  control,
  label,
}: {
  path: Path;
  control: ControlProps;
  label: string;
}): ReactNode {
  const { resource, set } = useFormScope();
  const [newKey, setNewKey] = useState('');
  const map = asObject(valueAt(resource, path));
  function put(key: string, value: Json | undefined): void {
    const entries = Object.entries({ ...map, [key]: value }).filter(([, item]) => item !== undefined);
    set(path, entries.length > 0 ? Object.fromEntries(entries) : undefined);
  }
  const key = newKey.trim();
  const refusal = !key
    ? 'Type a key first.'
    : Object.hasOwn(map, key)
      ? 'That key is already there.'
      : undefined;
  function addKey(): void {
    if (refusal) return;
    put(key, '');
    setNewKey('');
  }
  return (
    <div className="grid grid-cols-1 gap-1.5">
      {Object.entries(map).map(([name, value]) => (
        <div key={name} className="grid grid-cols-[minmax(0,1fr)_minmax(0,1fr)_auto] items-center gap-1.5">
          <Mono>{name}</Mono>
          <Input
            mono
            aria-label={`${label}: ${name}`}
            value={String(value)}
            onChange={({ target }) => put(name, target.value)}
          />
          <RemoveButton name={name} onClick={() => put(name, undefined)} />
        </div>
      ))}
      <div className="flex gap-1.5">
        <Input
          {...control}
          mono
          placeholder="New key"
          value={newKey}
          onChange={({ target }) => setNewKey(target.value)}
          onBlur={addKey}
          onKeyDown={(event) => event.key === 'Enter' && addKey()}
        />
        <Button aria-label={`Add to ${label}`} disabledReason={refusal} onClick={addKey}>
          Add
        </Button>
      </div>
    </div>
  );
}
