import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { partOfList, type ListPlace } from '@/components/ui/long-list';
import type { FieldChange } from '@/lib/diff/diff';
import { groupBy } from '@/lib/model/group-by';
import { Side, type SideNames } from './before-after';
import { FieldName } from './field-name';
import { byResource, effectOf, fieldRows, type Effect } from './field-rows';
import { ResourceName } from './resource-name';

const EFFECTS = {
  added: ['info', 'New'],
  changed: ['info', 'Changed'],
  removed: ['danger', 'Deleted'],
} as const;

const SIZES = { wholeUpTo: 120, pageSize: 30 };

const ROW = 'grid gap-x-3 gap-y-1 px-4 sm:grid-cols-3 *:min-w-0';

// A phone has no room for columns, so each value has its heading beside it.
const CELL =
  'grid-cols-[4.5rem_minmax(0,1fr)] items-baseline gap-x-1 before:text-faint before:text-xs max-sm:grid max-sm:before:content-[attr(data-side)]';

/** A control beside a field's name, and what stands under its row. */
export type FieldExtras = (field: FieldChange) => { control?: ReactNode; below?: ReactNode };

interface FieldChangesProps {
  changes: FieldChange[];
  sides?: SideNames;
  extras?: FieldExtras;
  /** With this, a long list is drawn a page at a time. */
  place?: ListPlace;
}

/** Each field before and after, under the resource that it belongs to. */
export function FieldChanges({
  changes,
  sides = ['Before', 'After'],
  extras,
  place,
}: FieldChangesProps): ReactNode {
  const lines = [...byResource(changes)].flatMap(([link, own]) => {
    const [effect, rows] = [effectOf(own), own.flatMap(fieldRows)];
    // A resource that has only a name still has its heading.
    return (rows.length > 0 ? rows : [undefined]).map((row) => ({ link, effect, row }));
  });
  const { shown, pager } = partOfList(lines, 'fields', SIZES, place);
  return (
    <div id={place?.name} className="scroll-mt-28">
      <div className="divide-y">
        {[...groupBy(shown, ({ link }) => link)].map(([link, own]) => {
          const [{ effect }] = own;
          const [tone, word] = EFFECTS[effect];
          return (
            <details key={link} open={effect !== 'removed'} className="group">
              <summary className="flex items-center gap-2 px-4 py-2.5 -outline-offset-2">
                <ChevronRight aria-hidden className="text-faint size-3.5 shrink-0 group-open:rotate-90" />
                <ResourceName link={link} />
                <Badge tone={tone}>{word}</Badge>
              </summary>
              <div role="table" aria-label={link} className="pb-2 sm:pl-5.5">
                <div role="row" className={`${ROW} eyebrow pb-1 max-sm:sr-only`}>
                  {['Field', ...sides].map((heading) => (
                    <span key={heading} role="columnheader" className="not-first:px-2">
                      {heading}
                    </span>
                  ))}
                </div>
                {own.map(
                  ({ row }, index) =>
                    row && (
                      <Row
                        key={`${index} ${row.path}`}
                        sides={sides}
                        row={row}
                        effect={effect}
                        {...extras?.(row)}
                      />
                    ),
                )}
              </div>
            </details>
          );
        })}
      </div>
      {pager}
    </div>
  );
}

function Row({
  row,
  effect,
  sides,
  control,
  below,
}: { row: FieldChange; effect: Effect; sides: SideNames } & ReturnType<FieldExtras>): ReactNode {
  return (
    <>
      <div role="row" className={`${ROW} group/row break-inside-avoid py-1`}>
        <div role="rowheader" className="flex items-start justify-between gap-1">
          <FieldName {...row} />
          {control}
        </div>
        {(['before', 'after'] as const).map((side, index) =>
          effect === 'changed' || row[side] !== undefined ? (
            <div key={side} role="cell" data-side={sides[index]} className={CELL}>
              <Side change={row} side={side} />
            </div>
          ) : (
            <div key={side} role="cell" className="text-faint px-2 max-sm:hidden">
              –
            </div>
          ),
        )}
      </div>
      {below && (
        <div role="row" className="px-4 pt-1 pb-2">
          <div role="cell">{below}</div>
        </div>
      )}
    </>
  );
}
