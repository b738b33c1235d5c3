import { rangesOf } from '@/lib/armor/rules';
import { parseRange } from '@/lib/catalog/rules/frontend/addressing';
import { changedFields } from '@/lib/diff/merge';
import { sameJson } from '@/lib/model/json';
import { DAY_MS } from '@/lib/model/time';
import type { Step } from '@/lib/plan/types';
import type { ChangeKind } from './life';
import type { Proposal } from './stored';

/** A wider range can block as many clients as a whole country has, so it needs an approval. */
const WIDEST_BLOCK = { ipv4: 16, ipv6: 32 };

const ONLY_THESE =
  'The on-call right covers only a block of addresses, a revert of drift or the undo of a recent change. This needs an approval, or an administrator.';

type Undone = { kind: ChangeKind; finishedAt: Date | null };

/**
 * Why the on-call right does not cover a change, if it does not. It goes by what this version would do,
 * so neither a title nor a revision can stretch the right. `undone` is the change that an undo reverses.
 */
export function whyNotOnCall(kind: ChangeKind, proposal: Proposal, undone?: Undone | null): string | false {
  const { asked, before, plan, overrides } = proposal;
  if (overrides.length > 0 || !before) return ONLY_THESE;
  if (kind === 'revert') return !sameJson(asked?.document, asked?.base ?? before) && ONLY_THESE;
  if (kind === 'undo') return whyNotUndo(proposal, undone);
  const edits = changedFields(before.resources, plan.revision.resources, { intent: 'neither' });
  const isBlock =
    kind === 'edit' &&
    plan.steps.length > 0 &&
    plan.steps.every(addsBlock) &&
    edits.length === plan.steps.length &&
    before.name === plan.revision.name;
  if (!isBlock) return ONLY_THESE;
  const wide = plan.steps.flatMap(({ request }) => rangesOf(request!.body!)).find(isWide);
  return (
    wide !== undefined &&
    `The on-call right can block at most a /${WIDEST_BLOCK.ipv4}, or a /${WIDEST_BLOCK.ipv6} in IPv6. ${wide} needs an approval, or an administrator.`
  );
}

function whyNotUndo({ plan }: Proposal, undone: Undone | null | undefined): string | false {
  if (!undone?.finishedAt || Date.now() - undone.finishedAt.getTime() > DAY_MS)
    return 'The on-call right undoes only a change from the last 24 hours. This needs an approval, or an administrator.';
  return (
    plan.revision.resources.length === 0 &&
    'The on-call right cannot delete a load balancer or a policy. This needs an approval, or an administrator.'
  );
}

const addsBlock = ({ method, request }: Step): boolean =>
  method === 'addRule' &&
  request?.body !== undefined &&
  String(request.body.action).startsWith('deny') &&
  rangesOf(request.body).length > 0;

function isWide(text: string): boolean {
  const range = parseRange(text);
  return !range || range.bits < WIDEST_BLOCK[range.base.kind()];
}
