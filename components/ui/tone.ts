export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger' | 'info';

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent',
  success: 'text-success',
  warning: 'text-warning',
  danger: 'text-danger',
  info: 'text-info',
};

export const TONE_SURFACE: Record<Tone, string> = {
  neutral: 'border-line bg-sunken',
  accent: 'border-accent/25 bg-accent-soft',
  success: 'border-success/25 bg-success-soft',
  warning: 'border-warning/30 bg-warning-soft',
  danger: 'border-danger/25 bg-danger-soft',
  info: 'border-info/25 bg-info-soft',
};
