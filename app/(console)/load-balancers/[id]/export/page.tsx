import { FileX } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { orNotFound, queryOf, type PageInput } from '@/app/page-input';
import { Notes } from '@/components/exchange/notes';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { DownloadButton } from '@/components/ui/download-button';
import { EmptyState } from '@/components/ui/empty-state';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Segmented, Tabs, type Tab } from '@/components/ui/tabs';
import { requireUser } from '@/lib/auth/session';
import { TARGETS, type Target } from '@/lib/formats/format';
import { countOf } from '@/lib/model/words';
import { exportLoadBalancer } from '@/lib/services/exchange/export';
import type { ExportSource } from '@/lib/services/views/exchange';
import { urls } from '@/lib/urls';

export const metadata: Metadata = { title: 'Export' };

type Choices<Key extends string> = Record<Key, string>;

const FORMATS: Choices<Target> = {
  terraform: TARGETS.terraform.label,
  kcc: TARGETS.kcc.label,
  ansible: TARGETS.ansible.label,
  gcloud: TARGETS.gcloud.label,
  plumbline: TARGETS.plumbline.label,
};
const SOURCES: Choices<ExportSource> = { desired: 'Desired', live: 'Live', drifted: 'Only what drifted' };
const IMPORT_BLOCKS = { no: 'Resources only', yes: 'With import blocks' };
const STATES = { present: 'Create', absent: 'Remove' };

export default async function ExportPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const { id } = await input.params;
  const query = await queryOf(input);

  /** The value of one key of the query, the first choice by default, and a link to each. */
  function choice<Key extends string>(key: string, choices: Choices<Key>): [Key, Tab[]] {
    const values = Object.keys(choices) as Key[];
    const chosen = values.find((value) => value === query[key]) ?? values[0];
    const links = values.map((value) => ({
      label: choices[value],
      href: urls.exportLoadBalancer(id, { ...query, [key]: value }),
      current: value === chosen,
    }));
    return [chosen, links];
  }
  const [target, targets] = choice('to', FORMATS);
  const [source, sources] = choice('source', SOURCES);
  const [imports, importChoices] = choice('imports', IMPORT_BLOCKS);
  const [state, states] = choice('state', STATES);
  const { name, text, fileName, warnings, resourceCount } = await orNotFound(
    exportLoadBalancer(user, id, { target, source, state, importBlocks: imports === 'yes' }),
  );

  return (
    <>
      <PageHeader
        back={{ label: name, href: urls.loadBalancer(id) }}
        title="Export"
        description="Download this configuration for another tool. Secrets are not included."
      />
      <Tabs label="Format" tabs={targets} />
      <div className="flex flex-wrap gap-3">
        <Segmented label="State to export" options={sources} />
        {target === 'terraform' && <Segmented label="Import blocks" options={importChoices} />}
        {(target === 'ansible' || target === 'gcloud') && <Segmented label="What it does" options={states} />}
      </div>
      {warnings.length > 0 && (
        <Notice tone="warning" title={`${countOf(warnings.length, 'thing')} to know about this export`}>
          <Notes notes={warnings} />
        </Notice>
      )}
      {resourceCount === 0 ? (
        <Card flush>
          <EmptyState icon={FileX} title="Nothing to export">
            {source !== 'drifted'
              ? 'None of its resources exists.'
              : warnings.length > 0
                ? 'The notes above say why.'
                : 'Nothing has drifted.'}{' '}
            Choose another state above.
          </EmptyState>
        </Card>
      ) : (
        <Card
          flush
          title={<Mono>{fileName}</Mono>}
          description={countOf(resourceCount, 'resource')}
          actions={
            <>
              <CopyButton text={text} label="Copy" />
              <DownloadButton text={text} fileName={fileName} />
            </>
          }
        >
          <pre tabIndex={0} className="overflow-x-auto p-4 font-mono text-xs leading-5">
            {text}
          </pre>
        </Card>
      )}
    </>
  );
}
