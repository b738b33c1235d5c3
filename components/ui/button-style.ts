import { cn } from './cn';

export interface ButtonLook {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'sm' | 'md' | 'lg' | 'icon';
}

const VARIANTS = {
  primary: 'border-transparent bg-accent text-on-accent hover:bg-accent/90',
  secondary: 'border-line-strong/70 bg-surface text-ink hover:bg-sunken',
  ghost: 'border-transparent text-muted hover:bg-sunken hover:text-ink',
  danger: 'border-danger/35 bg-surface text-danger hover:bg-danger-soft',
};

const SIZES = { sm: 'h-7 px-2.5 text-xs', md: 'h-8 px-3', lg: 'h-10 px-4', icon: 'size-7' };

export function buttonClass({ variant = 'secondary', size = 'md' }: ButtonLook, className?: string): string {
  return cn('button', VARIANTS[variant], SIZES[size], className);
}
