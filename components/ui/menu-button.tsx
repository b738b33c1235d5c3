import { Ellipsis } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { buttonClass } from './button-style';

export interface MenuPlace {
  /** For a menu in a list: the name of its row. */
  row?: string;
}

export function MenuButton({ row, ...props }: MenuPlace & ComponentProps<'button'>): ReactNode {
  return (
    <button
      type="button"
      aria-haspopup="menu"
      aria-expanded={false}
      aria-label={row ? `More actions for ${row}` : 'More actions'}
      className={row ? buttonClass({ size: 'icon' }) : buttonClass({}, 'px-2')}
      {...props}
    >
      <Ellipsis aria-hidden />
    </button>
  );
}
