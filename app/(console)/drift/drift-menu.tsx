import type { ReactNode } from 'react';
import type { DriftBrief } from '@/components/drift/briefs';
import { IgnoreFields } from '@/components/drift/ignore-fields';
import { ActionMenu, type MenuAction } from '@/components/ui/action-menu';
import { SelectField } from '@/components/ui/select-field';
import { ignoreAction, trustWriterAction } from './actions';

interface DriftMenuProps {
  drift: DriftBrief;
  subject: string;
  scopes: [string, string][];
  mayTrustEverywhere: boolean;
  disabledReason?: string;
}

/** The decisions that also hide later drift. */
export function DriftMenu({
  drift,
  subject,
  scopes,
  mayTrustEverywhere,
  disabledReason,
}: DriftMenuProps): ReactNode {
  const { id, loadBalancer, resource, trustable, project } = drift;
  const ignore: MenuAction = {
    trigger: 'Ignore…',
    disabledReason,
    title: `Ignore a field of the ${subject}`,
    description:
      'Use this for a field that another tool manages. Plumbline stops reporting its drift, and does not overwrite it.',
    action: (values) => ignoreAction(loadBalancer.id, values),
    submit: 'Ignore',
    children: (
      <>
        <input type="hidden" name="resource" value={resource} />
        <SelectField label="Field" name="path" options={scopes} />
        <IgnoreFields />
      </>
    ),
  };
  const trust: MenuAction = {
    trigger: 'Trust this writer…',
    disabledReason,
    title: 'Trust this writer',
    description:
      'This account’s edits to watched load balancers will be recorded in their history, with no alert. Its open drift is accepted now. Use this for a controller or a pipeline, not for a person.',
    action: (values) => trustWriterAction(id, values),
    submit: 'Trust',
    children: (
      <>
        <SelectField
          label="Account"
          name="account"
          mono
          options={trustable.map((account) => [account, account])}
        />
        {mayTrustEverywhere && (
          <SelectField
            label="Where"
            name="where"
            options={[
              ['project', `In ${project.name}`],
              ['all', 'In all projects'],
            ]}
          />
        )}
      </>
    ),
  };
  return <ActionMenu row={`the ${subject}`} actions={trustable.length > 0 ? [ignore, trust] : [ignore]} />;
}
