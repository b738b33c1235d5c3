import type { ComponentProps, ReactNode } from 'react';
import { buttonClass, type ButtonLook } from './button-style';
import { Link } from './link';

export function ButtonLink({
  variant,
  size,
  className,
  ...props
}: ComponentProps<typeof Link> & ButtonLook): ReactNode {
  return <Link {...props} className={buttonClass({ variant, size }, className)} />;
}
