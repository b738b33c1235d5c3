import type { Link } from '@/lib/model/link';
import type { Time } from './common';
import type { Severity } from './drift';

type LoadBalancerRef = { id: string; name: string };

/** It holds no field's value: a message leaves the console, and values may be private. */
export type NotificationEvent =
  | {
      type: 'drift.detected';
      loadBalancer: LoadBalancerRef;
      resource: Link;
      path: string;
      severity: Severity;
      consequence?: string;
      /** Who may have made the change. Empty where nobody is known. */
      suspects: string[];
    }
  | {
      type: 'review.requested';
      change: { id: string; title: string };
      loadBalancerName: string;
      author: string;
    }
  | { type: 'apply.failed'; change: { id: string; title: string }; loadBalancerName: string; message: string }
  | { type: 'certificate.expiring'; loadBalancer: LoadBalancerRef; resource: Link; expiresAt: Time };
