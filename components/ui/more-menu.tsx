'use client';

import { DropdownMenu } from 'radix-ui';
import { useRef, type ReactNode } from 'react';
import { cn } from './cn';
import { MenuButton, type MenuPlace } from './menu-button';

interface MenuItem {
  label: ReactNode;
  isDangerous?: boolean;
  /** Disables the item and says why, while it stays within the keyboard's reach. */
  disabledReason?: string;
  onSelect: () => void;
}

type MoreMenuProps = MenuPlace & { items: MenuItem[]; defaultOpen?: boolean };

/** Holds the rare and destructive actions of a page, or of a row. */
export function MoreMenu({ items, row, defaultOpen }: MoreMenuProps): ReactNode {
  // An item acts once the focus is back on the menu's button, so that a dialog returns it there.
  const chosen = useRef<MenuItem>(undefined);
  function act(): void {
    chosen.current?.onSelect();
    chosen.current = undefined;
  }
  return (
    <DropdownMenu.Root modal={false} defaultOpen={defaultOpen}>
      <DropdownMenu.Trigger asChild>
        <MenuButton row={row} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Content
        align="end"
        sideOffset={4}
        collisionPadding={8}
        onCloseAutoFocus={act}
        className="bg-surface z-40 max-w-72 min-w-40 rounded-md border p-1 text-left text-sm shadow-xl outline-none"
      >
        {items.map((item, index) => (
          <DropdownMenu.Item
            key={index}
            aria-disabled={Boolean(item.disabledReason) || undefined}
            onSelect={(event) => (item.disabledReason ? event.preventDefault() : (chosen.current = item))}
            className={cn(
              'data-highlighted:bg-sunken grid gap-0.5 rounded-sm px-2.5 py-1.5 -outline-offset-2',
              item.disabledReason ? 'text-muted cursor-not-allowed' : 'cursor-pointer',
              item.isDangerous && !item.disabledReason && 'text-danger',
            )}
          >
            {item.label}
            {item.disabledReason && <span className="text-xs">{item.disabledReason}</span>}
          </DropdownMenu.Item>
        ))}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}
