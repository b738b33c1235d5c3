'use server';

import { z } from 'zod';
import { versionSchema } from '@/lib/services/edit-version';
import { addGroup, editGroup, removeGroup } from '@/lib/services/team-rules/groups';
import { addRule, editRule, removeRule } from '@/lib/services/team-rules/rules';
import { setBatchTicket, setChangeTicket } from '@/lib/services/team-rules/ticket';
import { action, Id } from '../signed-in-action';

const Form = z.looseObject({});
const InScope = Form.extend({ projectId: Id.transform((id) => (id === 'all' ? null : id)) });
const Edited = Form.extend({ version: versionSchema });
const Ticket = z.object({ ticket: z.string() });

type Values = z.output<typeof Form>;

/** A form sends each box that is ticked as `list:item`. */
const ticked = (values: Values, list: string): string[] =>
  Object.keys(values).flatMap((key) => (key.startsWith(`${list}:`) ? key.slice(list.length + 1) : []));

function ruleOf(values: Values): object {
  const { kind, groupId = '', prefix } = values;
  if (kind === 'approval') return { kind, groupId, risks: ticked(values, 'risks') };
  return kind === 'ticket' ? { kind, prefix } : { kind, checks: ticked(values, 'checks') };
}

const groupOf = (values: Values): object => ({ name: values.name, members: ticked(values, 'members') });

export const addRuleAction = action([InScope], (user, values) =>
  addRule(user, values.projectId, ruleOf(values)),
);

export const editRuleAction = action([Id, Edited], (user, id, values) =>
  editRule(user, id, ruleOf(values), values.version),
);

export const removeRuleAction = action([Id], removeRule);

export const addGroupAction = action([InScope], (user, values) =>
  addGroup(user, values.projectId, groupOf(values)),
);

export const editGroupAction = action([Id, Edited], (user, id, values) =>
  editGroup(user, id, groupOf(values), values.version),
);

export const removeGroupAction = action([Id], removeGroup);

export const setChangeTicketAction = action([Id, Ticket], (user, id, { ticket }) =>
  setChangeTicket(user, id, ticket),
);

export const setBatchTicketAction = action([Id, Ticket], (user, id, { ticket }) =>
  setBatchTicket(user, id, ticket),
);
