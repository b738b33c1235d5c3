import type { ReactNode } from 'react';
import { ResourceName } from '@/components/change/resource-name';
import { FieldPicker } from '@/components/drift/field-picker';
import { IgnoreFields } from '@/components/drift/ignore-fields';
import { OwnerSigns } from '@/components/project/owner-signs';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Card } from '@/components/ui/card';
import { Cell, Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { whyNot } from '@/components/ui/why-not';
import { describeRulePath } from '@/lib/diff/ignore-paths';
import { partsOf } from '@/lib/model/link';
import { ownerSignsOf } from '@/lib/model/owner-signs';
import { collectionOf } from '@/lib/model/resource';
import type { LoadBalancerView } from '@/lib/services/views/load-balancers';
import { ignoreAction, removeIgnoreRuleAction } from '../../drift/actions';
import { forgetAction, setModeAction } from '../actions';

type SettingsProps = { loadBalancer: LoadBalancerView };

export function Settings({ loadBalancer }: SettingsProps): ReactNode {
  return (
    <>
      <IgnoreRules loadBalancer={loadBalancer} />
      <Custody loadBalancer={loadBalancer} />
    </>
  );
}

function IgnoreRules({
  loadBalancer: { id, live, surroundings, ignoreRules, may },
}: SettingsProps): ReactNode {
  const disabledReason = whyNot(may.administer);
  const resources = [
    ...live,
    ...surroundings.filter((resource) => collectionOf(resource) === 'securityPolicies'),
  ];
  return (
    <Card
      title="Ignored fields"
      description="Plumbline does not report drift in these fields, and does not overwrite them."
      flush
      actions={
        <ActionDialog
          trigger="Ignore a field…"
          size="sm"
          disabledReason={resources.length === 0 ? 'None of its resources exists.' : disabledReason}
          title="Ignore a field"
          action={ignoreAction.bind(null, id)}
          submit="Ignore"
        >
          <FieldPicker resources={resources} />
          <IgnoreFields />
        </ActionDialog>
      }
    >
      {ignoreRules.length === 0 ? (
        <p className="text-muted px-4 py-3">
          None. Ignore a field that something else manages, such as backends that a controller adds.
        </p>
      ) : (
        <Table
          label="Ignored fields"
          columns={['Resource', 'Field', 'Reason', 'Expires', '[Actions]']}
          className="min-w-180"
        >
          {ignoreRules.map((rule) => (
            <tr key={rule.id}>
              <Cell>
                <ResourceName link={rule.resource} />
              </Cell>
              <Cell className="wrap-anywhere">
                {describeRulePath(partsOf(rule.resource).collection, rule.path)}
                <p className="text-faint font-mono text-xs">
                  {rule.path.replace(/=projects\/[^\]]*\//g, '=')}
                </p>
                {rule.whyNoMatch && (
                  <p className="text-danger text-xs">This rule matches nothing. {rule.whyNoMatch}</p>
                )}
              </Cell>
              <Cell className="wrap-anywhere">
                {rule.reason}
                <p className="text-muted text-xs">
                  {rule.authorName}, <Time at={rule.createdAt} />
                </p>
              </Cell>
              <Cell>{rule.expiresAt ? <Time at={rule.expiresAt} /> : 'Never'}</Cell>
              <Cell className="py-1.5 text-right">
                <ActionButton
                  size="sm"
                  disabledReason={disabledReason}
                  action={removeIgnoreRuleAction.bind(null, rule.id)}
                >
                  Stop ignoring
                </ActionButton>
              </Cell>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}

function Custody({ loadBalancer: { id, name, mode, writer, live, may } }: SettingsProps): ReactNode {
  const disabledReason = whyNot(may.edit);
  const signs = ownerSignsOf(live);
  const ROW =
    'flex flex-wrap items-center justify-between gap-x-6 gap-y-2 px-4 py-3 *:first:flex-1 *:first:basis-72';
  return (
    <Card title="Management" description="These actions change nothing in Google Cloud." flush>
      <div className={ROW}>
        <div>
          <p className="font-medium">{mode === 'managed' ? 'Managed' : 'Watched'}</p>
          <p className="text-muted">
            {mode === 'managed'
              ? 'Changes are drafted, reviewed and applied here.'
              : writer === 'GKE'
                ? 'GKE manages it, and would undo a change made here. Change it in Kubernetes. Plumbline keeps its history.'
                : `${writer === 'Unknown' ? 'Something else' : writer} manages it. Plumbline only reads it, and keeps its history.`}
          </p>
        </div>
        {mode === 'managed' ? (
          <ActionDialog
            trigger="Switch to watched…"
            disabledReason={disabledReason}
            title={`Switch ${name} to watched`}
            description="Plumbline still reports drift, but no longer changes it. You can adopt it again."
            action={setModeAction.bind(null, id, 'watched')}
            submit="Watch"
          />
        ) : (
          writer !== 'GKE' && (
            <ActionDialog
              trigger="Adopt…"
              variant="primary"
              disabledReason={disabledReason}
              title={`Adopt ${name}`}
              description="From now on, change it through Plumbline. Edits by any other tool or person are reported as drift."
              action={setModeAction.bind(null, id, 'managed')}
              submit="Adopt"
            >
              <OwnerSigns signs={signs} />
            </ActionDialog>
          )
        )}
      </div>
      <div className={`${ROW} border-t`}>
        <div>
          <p className="font-medium">Forget it</p>
          <p className="text-muted">
            It keeps serving traffic. Plumbline stops tracking it, and keeps its history.
          </p>
        </div>
        <ActionDialog
          trigger="Forget…"
          variant="danger"
          disabledReason={disabledReason}
          title={`Forget ${name}`}
          description="Nothing changes in Google Cloud. Its open drift closes and its ignore rules end. It will not be watched again automatically. You can add it again from its project’s page, with a new history."
          action={forgetAction.bind(null, id)}
          submit="Forget"
          submitVariant="danger"
        />
      </div>
    </Card>
  );
}
