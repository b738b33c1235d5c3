import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { backendFor } from '@/lib/catalog/blueprints/parts';
import type { Path } from '@/lib/model/path';
import { useFormScope } from './form-host';
import { ReferencePicker } from './reference-control';

/** Adds an object to a list. A backend starts from its group, which decides its balancing mode. */
export function AddItem({ label, path }: { label: string; path: Path }): ReactNode {
  const { host, situation, set } = useFormScope();
  const [type] = situation.types;
  if (path[0] === 'backends' && path.length === 2 && type)
    return (
      <ReferencePicker
        path={[...path, 'group']}
        control={{ 'aria-label': 'Add a backend' }}
        prompt="Add a backend…"
        onPick={(group) => group && set(path, backendFor(type, group, host.graph))}
      />
    );
  return (
    <Button
      size="sm"
      className="justify-self-start"
      aria-label={`Add to ${label}`}
      onClick={() => set(path, {})}
    >
      <Plus aria-hidden />
      Add
    </Button>
  );
}
