import { CircleHelp, Equal } from 'lucide-react';
import Form from 'next/form';
import type { ReactNode } from 'react';
import { FieldChanges } from '@/components/change/field-changes';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Button } from '@/components/ui/button';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import type { PageQuery } from '@/components/ui/long-list';
import { Notice } from '@/components/ui/notice';
import { NoteField, TextField } from '@/components/ui/text-field';
import { whyNot } from '@/components/ui/why-not';
import type { User } from '@/lib/records/accounts';
import { compareMoments, getMoment, listUnrestorable } from '@/lib/services/load-balancers/moments';
import type { LoadBalancerView, MomentsCompared } from '@/lib/services/views/load-balancers';
import { inUtc } from '@/lib/model/time';
import { urls } from '@/lib/urls';
import { restoreAction } from '../actions';
import { DocumentCards } from './configuration';
import { orExplained } from './or-explained';

type MomentProps = { user: User; loadBalancer: LoadBalancerView; query: PageQuery };

const UNCHECKED = 'Some resources could not be compared';
const UNRESTORABLE = 'These cannot be restored';

/** A date field gives a time with no zone, and leaves out seconds that are zero. */
function asTime(text: string | undefined): string | undefined {
  if (!text || !/^[\d-]+T[\d:.]+$/.test(text)) return text || undefined;
  return /T\d\d:\d\d$/.test(text) ? `${text}:00Z` : `${text}Z`;
}

const latestOf = ({ deletedAt }: LoadBalancerView): string => deletedAt ?? new Date().toISOString();

export async function MomentView({ user, loadBalancer, query }: MomentProps): Promise<ReactNode> {
  const { id, project, mode, deletedAt, may } = loadBalancer;
  const now = latestOf(loadBalancer);
  const at = asTime(query.at) ?? now;
  const lookUp = Promise.all([getMoment(user, id, at), compareMoments(user, id, at, now)]).then(
    async ([moment, compared]) =>
      [moment, compared, await listUnrestorable(user, id, compared.changes)] as const,
  );
  return (
    <>
      <MomentForm of={loadBalancer} tab="moment" submit="Show" fields={[['at', 'Time (UTC)', at]]} />
      {await orExplained(lookUp, ([moment, { changes, unchecked }, left]) => (
        <>
          <Warnings title={UNCHECKED} sentences={unchecked} />
          <Card
            title="What has changed since"
            description={`The desired state at that time was revision ${moment.revision}.`}
            flush
            actions={
              <>
                <ButtonLink href={urls.subject(loadBalancer.kind, id, { tab: 'compare', from: at })}>
                  Compare with another time
                </ButtonLink>
                {!deletedAt && changes.length > 0 && (
                  <ActionDialog
                    trigger="Restore to this time…"
                    variant="primary"
                    disabledReason={
                      mode === 'watched'
                        ? 'Plumbline only watches this load balancer.'
                        : left.length === changes.length
                          ? 'None of these differences can be restored.'
                          : whyNot(may.edit)
                    }
                    title={`Propose restoring to ${inUtc(new Date(moment.at))}`}
                    description="This proposes a change, which also reverts any drift since that time."
                    action={restoreAction.bind(null, id, moment.at)}
                    submit="Propose"
                  >
                    <Warnings title={UNRESTORABLE} sentences={left} />
                    <NoteField label="Note for the reviewer" hint="Optional." name="description" />
                  </ActionDialog>
                )}
              </>
            }
          >
            <Changes
              changes={changes}
              unchecked={unchecked}
              sides={['Then', 'Now']}
              query={{ ...query, at }}
            />
          </Card>
          {mode === 'managed' && !deletedAt && <Warnings title={UNRESTORABLE} sentences={left} />}
          <DocumentCards
            title="Live configuration at that time"
            document={{
              ...moment.document,
              context: moment.policies.length > 0 ? moment.policies : undefined,
            }}
            project={project}
          />
        </>
      ))}
    </>
  );
}

function Warnings({ title, sentences }: { title: string; sentences: string[] }): ReactNode {
  if (sentences.length === 0) return null;
  return (
    <Notice tone="warning" title={title}>
      <ul className="grid gap-1 wrap-anywhere">
        {[...new Set(sentences)].map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
    </Notice>
  );
}

export async function Comparison({ user, loadBalancer, query }: MomentProps): Promise<ReactNode> {
  const { id, revisions } = loadBalancer;
  const to = asTime(query.to) ?? latestOf(loadBalancer);
  const from = asTime(query.from) ?? (revisions[1] ?? revisions[0])?.at ?? to;
  return (
    <>
      <MomentForm
        of={loadBalancer}
        tab="compare"
        submit="Compare"
        fields={[
          ['from', 'From (UTC)', from],
          ['to', 'To (UTC)', to],
        ]}
      />
      {await orExplained(compareMoments(user, id, from, to), ({ changes, unchecked }) => (
        <>
          <Warnings title={UNCHECKED} sentences={unchecked} />
          <Card title="What changed in Google Cloud" description="Includes applied changes and drift." flush>
            <Changes
              changes={changes}
              unchecked={unchecked}
              sides={['From', 'To']}
              query={{ ...query, from, to }}
            />
          </Card>
        </>
      ))}
    </>
  );
}

function Changes({
  changes,
  unchecked,
  sides,
  query,
}: MomentsCompared & { sides: [string, string]; query: PageQuery }): ReactNode {
  if (changes.length > 0)
    return <FieldChanges changes={changes} sides={sides} place={{ query, name: 'fields' }} />;
  if (unchecked.length > 0)
    return (
      <EmptyState icon={CircleHelp} title="No difference in what could be compared">
        The rest may differ. The note above says what was left out.
      </EmptyState>
    );
  return (
    <EmptyState icon={Equal} title="No difference">
      The load balancer was the same at both times.
    </EmptyState>
  );
}

interface MomentFormProps {
  of: LoadBalancerView;
  tab: string;
  submit: string;
  fields: [name: string, label: string, time: string][];
}

function MomentForm({ of, tab, submit, fields }: MomentFormProps): ReactNode {
  const inField = (time: string): string | undefined => new Date(time).toJSON()?.slice(0, -1);
  return (
    <Form action={urls.subject(of.kind, of.id)} scroll={false} className="flex flex-wrap items-end gap-3">
      <input type="hidden" name="tab" value={tab} />
      {fields.map(([name, label, time]) => (
        <TextField
          key={name + time}
          label={label}
          name={name}
          type="datetime-local"
          step="any"
          required
          mono
          defaultValue={inField(time)}
        />
      ))}
      <Button type="submit">{submit}</Button>
    </Form>
  );
}
