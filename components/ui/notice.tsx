import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { TONE_SURFACE, TONE_TEXT, type Tone } from './tone';

const ICONS = {
  neutral: Info,
  accent: Info,
  info: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

type NoticeProps = Omit<ComponentProps<'div'>, 'title'> & {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
};

export function Notice({
  tone = 'info',
  title,
  action,
  className,
  children,
  ...props
}: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      {...props}
      className={cn(
        'flex flex-wrap items-start gap-2.5 rounded-md border px-3 py-2.5',
        TONE_SURFACE[tone],
        className,
      )}
    >
      <Icon aria-hidden className={cn('mt-0.5 size-4 shrink-0', TONE_TEXT[tone])} />
      <div className="grid min-w-0 flex-1 basis-48 gap-1 wrap-anywhere">
        {title && <p className={cn('font-medium', TONE_TEXT[tone])}>{title}</p>}
        {children && <div>{children}</div>}
      </div>
      {action && <div className="flex gap-2 self-center">{action}</div>}
    </div>
  );
}
