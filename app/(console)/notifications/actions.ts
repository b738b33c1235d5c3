'use server';

import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import { addChannel, editChannel, removeChannel } from '@/lib/services/notifications/channels';
import { resendDelivery, testChannel } from '@/lib/services/notifications/deliveries';
import { ALL_TOPICS, type DeliveryView } from '@/lib/services/views/notifications';
import { asSignedIn, Id } from '../signed-in-action';

const settingsOf = (values: FormValues): object => ({
  name: values.name,
  topics: ALL_TOPICS.filter((topic) => values[topic]),
  leastSeverity: values.leastSeverity,
});

export async function addChannelAction(
  values: FormValues,
): Promise<ActionResult<{ signingSecret?: string }>> {
  return asSignedIn((user) =>
    addChannel(user, Id.parse(values.projectId), {
      ...settingsOf(values),
      kind: values.kind,
      url: values.url,
    }),
  );
}

export async function editChannelAction(id: string, values: FormValues): Promise<ActionResult<unknown>> {
  return asSignedIn((user) => editChannel(user, Id.parse(id), settingsOf(values)));
}

export async function pauseChannelAction(id: string, paused: boolean): Promise<ActionResult<unknown>> {
  return asSignedIn((user) => editChannel(user, Id.parse(id), { paused }));
}

export async function removeChannelAction(id: string): Promise<ActionResult> {
  return asSignedIn((user) => removeChannel(user, Id.parse(id)));
}

export async function testChannelAction(id: string): Promise<ActionResult> {
  return asFailureUnlessDelivered(await asSignedIn((user) => testChannel(user, Id.parse(id))));
}

export async function resendDeliveryAction(id: string): Promise<ActionResult> {
  return asFailureUnlessDelivered(await asSignedIn((user) => resendDelivery(user, Id.parse(id))));
}

function asFailureUnlessDelivered(result: ActionResult<DeliveryView>): ActionResult {
  if (!result.ok) return result;
  const message = result.value.attempts.at(-1)?.error;
  return message ? { ok: false, message } : { ok: true, value: undefined };
}
