import type { Plan } from '@/lib/plan/types';
import { Refusal } from '../refusal';

/** What a person must type before this plan runs, if anything. */
export const confirmationFor = (plan: Plan, loadBalancerName: string): string | undefined =>
  plan.steps.some(({ traffic }) => traffic === 'interrupted') ||
  plan.risks.some(({ kind }) => kind === 'traffic-stops')
    ? loadBalancerName
    : undefined;

export function demandConfirmation(plan: Plan, loadBalancerName: string, typed: string | undefined): void {
  const wanted = confirmationFor(plan, loadBalancerName);
  if (wanted !== undefined && typed?.trim() !== wanted)
    throw new Refusal('invalid', `This stops traffic. To confirm, type the load balancer’s name: ${wanted}`);
}
