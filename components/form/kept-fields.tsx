import { unstable_rethrow } from 'next/navigation';
import {
  createContext,
  useContext,
  useLayoutEffect,
  useRef,
  useState,
  useSyncExternalStore,
  type ReactNode,
  type SyntheticEvent,
} from 'react';
import type { Kept } from '@/components/shell/kept-in-browser';
import type { ActionResult } from '@/components/ui/use-action';

type Entries = Record<string, unknown>;

/** What was entered in a form. It lasts until the form has done its job, or the tab closes. */
export type KeptForm = Kept<Entries>;

const FormContext = createContext<KeptForm | undefined>(undefined);

const keep = (form: KeptForm | undefined, name: string, value: unknown): void =>
  form?.write({ ...form.read(), [name]: value });

/** Fields with a `name`, and `useKept` states, are there again after Escape or a reload. `data-not-kept` exempts a field. */
export function KeptFields({ form, children }: { form: KeptForm; children: ReactNode }): ReactNode {
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const filled = new WeakSet<Element>();
    function fill(): void {
      const entries = form.read() ?? {};
      for (const field of root.current?.querySelectorAll<HTMLInputElement>('[name]') ?? []) {
        const entry = filled.has(field) ? undefined : entries[field.name];
        if (typeof entry === 'boolean') field.checked = entry;
        if (typeof entry === 'string') field.value = entry;
        filled.add(field);
      }
    }
    fill();
    // A choice can bring up further fields.
    const observer = new MutationObserver(fill);
    if (root.current) observer.observe(root.current, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, [form]);
  function note({ target }: SyntheticEvent): void {
    const { name, type, value, checked, dataset } = target as HTMLInputElement;
    if (name && type !== 'radio' && !dataset.notKept) keep(form, name, type === 'checkbox' ? checked : value);
  }
  return (
    <FormContext value={form}>
      <div ref={root} onChange={note} data-kept className="contents">
        {children}
      </div>
    </FormContext>
  );
}

const never = () => (): void => undefined;

/** The server draws a form blank, since only the browser knows what was typed before a reload. */
export const useIsInBrowser = (): boolean =>
  useSyncExternalStore(
    never,
    () => true,
    () => false,
  );

type Entry<Value> = [name: string, initial: Value, isOffered?: (kept: Value) => boolean];
type State<Value> = [Value, (value: Value) => void];

/** `useState` for an entry of a form. `isOffered` drops a kept choice that the form no longer has. */
export function useKeptIn<Value>(
  form: KeptForm | undefined,
  ...[name, initial, isOffered = () => true]: Entry<Value>
): State<Value> {
  const isInBrowser = useIsInBrowser();
  function restore(): { value: Value } {
    const kept = form?.read()?.[name] as Value | undefined;
    return { value: kept !== undefined && isOffered(kept) ? kept : initial };
  }
  const [held, hold] = useState(isInBrowser ? restore : undefined);
  if (isInBrowser && !held) hold(restore());
  function enter(value: Value): void {
    hold({ value });
    keep(form, name, value);
  }
  return [held ? held.value : initial, enter];
}

/** The same inside `KeptFields`. */
export const useKept = <Value,>(...entry: Entry<Value>): State<Value> =>
  useKeptIn(useContext(FormContext), ...entry);

/** Success may lead away at once, so the entries are forgotten first and kept again on a failure. */
export async function sendKept<Held, Value>(
  kept: Kept<Held>,
  send: () => Promise<ActionResult<Value>>,
): Promise<ActionResult<Value>> {
  const entries = kept.read();
  kept.write(undefined);
  const result = await send().catch((error: unknown) => {
    unstable_rethrow(error);
    kept.write(entries);
    throw error;
  });
  if (!result.ok) kept.write(entries);
  return result;
}
