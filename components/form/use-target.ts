import { useEffect, useRef, type RefObject } from 'react';
import { useFormScope } from './form-host';

/** A ref for an element that is scrolled to, and whose control takes the focus, when the host points at it. */
export function useTarget<Element extends HTMLElement>(
  isMine: (path: string) => boolean,
): RefObject<Element | null> {
  const { host, link } = useFormScope();
  const ref = useRef<Element>(null);
  const target = host.target?.resource === link && isMine(host.target.path) ? host.target : undefined;
  useEffect(() => {
    if (!target) return;
    ref.current?.scrollIntoView({ block: 'center' });
    ref.current
      ?.querySelector<HTMLElement>('input, select, textarea, button')
      ?.focus({ preventScroll: true });
  }, [target]);
  return ref;
}
