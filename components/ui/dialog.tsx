'use client';

import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import { useRef, useState, type ReactNode, type SyntheticEvent } from 'react';
import { buttonClass } from './button-style';
import { cn } from './cn';
import { DiscardQuestion, wouldLoseText } from './discard-question';
import { useHoldPage } from './use-hold-page';

interface DialogProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: string;
  description?: ReactNode;
  /** `top` stays put as its content grows; `side` is the panel for a small edit. */
  layout?: 'centre' | 'wide' | 'top' | 'side';
  footer?: ReactNode;
  children?: ReactNode;
}

const FIELDS = 'input:not([type=hidden]), select, textarea';
const CENTRED = 'top-1/2 left-1/2 max-h-[88dvh] w-[calc(100vw-2rem)] -translate-1/2 rounded-lg border';
const LAYOUTS = {
  centre: `${CENTRED} max-w-lg`,
  wide: `${CENTRED} max-w-3xl`,
  top: 'top-[10dvh] left-1/2 max-h-[80dvh] w-[calc(100vw-2rem)] max-w-xl -translate-x-1/2 rounded-lg border',
  side: 'inset-y-0 right-0 w-full max-w-2xl border-l',
};

/** A list has several closed dialogs in each row, so a closed one does no work. */
export const Dialog = ({ open, ...props }: DialogProps): ReactNode => open && <OpenDialog {...props} />;

function OpenDialog({
  onOpenChange,
  title,
  description,
  layout = 'centre',
  footer,
  children,
}: Omit<DialogProps, 'open'>): ReactNode {
  // Radix returns the focus only to a trigger of its own.
  const opener = useRef<Element>(null);
  // The fields that were filled in, the latest last.
  const filled = useRef<HTMLInputElement[]>([]);
  const [isAsking, setAsking] = useState(false);
  function noteInput({ target, currentTarget }: SyntheticEvent): void {
    const field = target as HTMLInputElement;
    if (!currentTarget.contains(field.closest('form'))) return;
    filled.current = [...filled.current.filter((other) => other !== field), field];
    setAsking(false);
  }
  function keepEditing(): void {
    setAsking(false);
    filled.current.at(-1)?.focus();
  }
  useHoldPage(
    () => filled.current.some(wouldLoseText),
    () => setAsking(true),
  );
  function onOpen(event: Event): void {
    opener.current = document.activeElement;
    // With no field to take the focus, a second press of Enter would confirm what nobody has read.
    const content = event.target as HTMLElement;
    if (content.querySelector(FIELDS)) return;
    event.preventDefault();
    content.focus();
  }
  function askOrClose(): void {
    if (filled.current.some(wouldLoseText)) setAsking(true);
    else onOpenChange(false);
  }
  function onEscape(event: KeyboardEvent): void {
    if (!isAsking) return;
    event.preventDefault();
    keepEditing();
  }
  function afterClose(): void {
    if (document.activeElement === document.body && opener.current instanceof HTMLElement)
      opener.current.focus();
  }
  return (
    <Primitive.Root open onOpenChange={askOrClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="bg-scrim fixed inset-0 z-40" />
        <Primitive.Content
          {...(description ? {} : { 'aria-describedby': undefined })}
          onOpenAutoFocus={onOpen}
          onCloseAutoFocus={afterClose}
          onInput={noteInput}
          onSubmit={() => setAsking(false)}
          onEscapeKeyDown={onEscape}
          // A stray click beside a form would throw away what was entered in it.
          onPointerDownOutside={(event) => filled.current.length > 0 && event.preventDefault()}
          className={cn('bg-surface fixed z-40 flex flex-col shadow-xl outline-none', LAYOUTS[layout])}
        >
          <div className="grid gap-1 py-4 pr-12 pl-5">
            <Primitive.Title className="text-base font-semibold wrap-anywhere">{title}</Primitive.Title>
            {description && (
              <Primitive.Description className="text-muted wrap-anywhere">
                {description}
              </Primitive.Description>
            )}
          </div>
          {children && (
            <div className="min-h-0 flex-1 scroll-pb-20 overflow-y-auto px-5 pt-1 pb-5">{children}</div>
          )}
          {footer && <div className="flex flex-wrap justify-end gap-2 border-t px-5 py-3">{footer}</div>}
          {isAsking && <DiscardQuestion onKeep={keepEditing} onDiscard={() => onOpenChange(false)} />}
          <Primitive.Close
            aria-label="Close"
            className={buttonClass({ variant: 'ghost', size: 'icon' }, 'absolute top-3.5 right-3.5')}
          >
            <X aria-hidden />
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
