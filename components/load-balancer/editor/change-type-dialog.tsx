import { useMemo, useState, type ReactNode } from 'react';
import { KeptFields, useKept } from '@/components/form/kept-fields';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Mono } from '@/components/ui/mono';
import { MoreMenu } from '@/components/ui/more-menu';
import { Notice } from '@/components/ui/notice';
import { ProblemList } from '@/components/ui/problem-list';
import { SelectField } from '@/components/ui/select-field';
import { placeInputsOf } from '@/lib/edit/blueprints';
import { placementsAfter, siblingTypes } from '@/lib/edit/change-type';
import { placeError, settlePlace, type PickedPlace } from '@/lib/edit/place';
import type { SetAsideValue } from '@/lib/model/document';
import { TYPES, type TypeCode } from '@/lib/model/load-balancer-types';
import { describeLink } from '@/lib/model/resource';
import { PlaceFields } from '../place-fields';
import { useEditor } from './editor-context';
import { useKeptForm } from './kept-form';
import { SetAsideEntry } from './set-aside-list';
import { previewType } from './type-preview';

export function ChangeTypeDialog({ disabledReason }: { disabledReason?: string }): ReactNode {
  const { site } = useEditor();
  const [open, setOpen] = useState(false);
  const form = useKeptForm('type');
  const others = siblingTypes(site.type).filter((type) => type !== site.type);
  if (others.length === 0) return null;
  return (
    <>
      <MoreMenu items={[{ label: 'Change type…', disabledReason, onSelect: () => setOpen(true) }]} />
      {open && (
        <KeptFields form={form}>
          <TypeChange types={others} onClose={() => setOpen(false)} onDone={() => form.write(undefined)} />
        </KeptFields>
      )}
    </>
  );
}

type Choice = PickedPlace & { type: TypeCode };
type TypeChangeProps = { types: TypeCode[]; onClose: () => void; onDone: () => void };

function TypeChange({ types, onClose, onDone }: TypeChangeProps): ReactNode {
  const { draft, document, beside, site: current, replace } = useEditor();
  const { placements } = beside;
  // A type that the load balancer has had starts where it stood then.
  const siteAs = (type: TypeCode): Choice => {
    const { place } = placements.find((one) => one.type === type) ?? {};
    const {
      region = current.region,
      network = current.network,
      subnetwork = current.subnetwork,
    } = place ?? {};
    return { type, region, network, subnetwork };
  };
  const [picked, setPicked] = useKept('choice', siteAs(types[0]), ({ type }) => types.includes(type));
  const { site, choices } = useMemo(
    () => settlePlace({ ...current, ...picked }, draft.regions),
    [current, picked, draft.regions],
  );
  const unplaced = placeError(site, placeInputsOf(site.type));
  const preview = useMemo(
    () => (unplaced ? undefined : previewType(document, site, draft, placements)),
    [unplaced, document, site, draft, placements],
  );

  function change(): void {
    if (preview) replace(preview.document, { placements: placementsAfter(document, placements) });
    onDone();
    onClose();
  }

  return (
    <Dialog
      open
      onOpenChange={onClose}
      layout="side"
      title="Change the type"
      description={`It is now ${TYPES[current.type].name}. Only the draft changes.`}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" disabledReason={unplaced} onClick={change}>
            Change type
          </Button>
        </>
      }
    >
      <div className="grid gap-4">
        <SelectField
          label="New type"
          value={site.type}
          options={types.map((type) => [type, TYPES[type].name])}
          onChange={({ target }) => setPicked(siteAs(target.value as TypeCode))}
        />
        <PlaceFields site={site} choices={choices} onChange={(place) => setPicked({ ...picked, ...place })} />
        {preview && (
          <>
            {preview.changed.length > 0 && (
              <Effect title="Will change">
                {preview.changed.map((sentence) => (
                  <p key={sentence} className="text-warning">
                    {sentence}
                  </p>
                ))}
              </Effect>
            )}
            <Effect title="Will be set aside" none="Nothing.">
              {preview.setAside.length > 0 && <Values entries={preview.setAside} />}
            </Effect>
            {preview.restored.length > 0 && (
              <Effect title="Will be restored">
                <Values entries={preview.restored.map((entry) => ({ ...entry, reason: '' }))} />
              </Effect>
            )}
            <Effect title="Errors to fix in the draft" none="None.">
              {preview.errors.length > 0 && <ProblemList problems={preview.errors} />}
            </Effect>
            <Effect
              title="Must be recreated"
              none={draft.base ? 'Nothing.' : 'Nothing: none of it is live yet.'}
            >
              {preview.recreated.length + preview.risks.length > 0 && (
                <ul className="grid gap-1">
                  {preview.recreated.map((link) => (
                    <li key={link}>
                      <Mono>{describeLink(link)}</Mono>
                    </li>
                  ))}
                  {preview.risks.map((risk, index) => (
                    <li key={index} className="pt-1">
                      <Notice tone="warning">{risk}</Notice>
                    </li>
                  ))}
                </ul>
              )}
            </Effect>
          </>
        )}
      </div>
    </Dialog>
  );
}

function Effect({ title, none, children }: { title: string; none?: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="grid gap-2 border-t pt-3">
      <h3 className="eyebrow">{title}</h3>
      {children || <p className="text-muted">{none}</p>}
    </section>
  );
}

const Values = ({ entries }: { entries: SetAsideValue[] }): ReactNode =>
  entries.map((entry, index) => <SetAsideEntry key={index} entry={entry} />);
