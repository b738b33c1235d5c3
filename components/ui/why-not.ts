import type { Permission } from '@/lib/services/views/common';

export const whyNot = (permission: Permission): string | undefined =>
  permission.allowed ? undefined : permission.reason;
