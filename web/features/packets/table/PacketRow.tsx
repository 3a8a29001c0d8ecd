import { IconHistory } from '@tabler/icons-react';
import { Fragment, memo } from 'react';
import { useMessages } from '@/lib/i18n';
import { useServerText } from '@/ui/server-text';
import { StatusBadge } from '@/ui/StatusBadge';
import { messages } from '../messages';
import { Digits, LinkedText } from '../Value';
import { startOf, summaryOf } from '../values';
import { REASON } from './column-layout';
import { cellId } from './cursor';
import type { Row } from './page';
import classes from './table.module.css';
import { valueIn, type SizedColumn } from './use-sized-columns';

const CELL_CHARACTERS = 250;
/** Shorter values fit any column, and need no tooltip. */
const SHORT_CHARACTERS = 8;

/** Stands for the columns that are out of sight. */
export const Gap = ({ width }: { width?: number }) => <td aria-hidden className={classes.gap} style={{ width }} />;

interface CellProps {
  value: unknown;
  row: number;
  column: number;
  frozen: boolean;
  active: boolean;
}

const Cell = memo(function Cell({ value, row, column, frozen, active }: CellProps) {
  const text = startOf(summaryOf(value), CELL_CHARACTERS);
  const isNumber = typeof value === 'number';
  return (
    <td
      id={cellId({ row, column })}
      className={isNumber ? classes.number : undefined}
      title={!isNumber && text.length > SHORT_CHARACTERS ? text : undefined}
      aria-colindex={column + 2}
      data-frozen={frozen || undefined}
      data-active={active || undefined}
    >
      {isNumber ? <Digits value={value} /> : <LinkedText text={text} inGrid />}
    </td>
  );
});

interface PacketRowProps {
  row: Row;
  /** Its place on the page. */
  index: number;
  /** Its place in the view, from 1. */
  number: number;
  columns: SizedColumn[];
  /** Those in sight. */
  columnIndexes: number[];
  frozen: number;
  /** The cursor's column, if the cursor is in this row. */
  activeColumn?: number;
  ticked: boolean;
  opened: boolean;
  onTick: (index: number, range: boolean) => void;
}

type LeadCellProps = Pick<PacketRowProps, 'row' | 'index' | 'number' | 'ticked' | 'onTick'> & { active: boolean };

/** The dearest cell to draw, and one that scrolling sideways leaves as it is. */
const LeadCell = memo(function LeadCell({ row, index, number, ticked, active, onTick }: LeadCellProps) {
  const t = useMessages(messages);
  const serverText = useServerText();
  return (
    <td
      id={cellId({ row: index, column: -1 })}
      className={classes.lead}
      title={row.error ? serverText(row.error) : undefined}
      aria-colindex={1}
      data-active={active || undefined}
    >
      <div>
        <label className={classes.tick}>
          <input
            type="checkbox"
            tabIndex={-1}
            aria-label={t('selectRow', { number: String(number) })}
            checked={ticked}
            onChange={({ nativeEvent }) => onTick(index, (nativeEvent as PointerEvent).shiftKey)}
          />
        </label>
        <span className={classes.place}>{number}</span>
        <StatusBadge status={row.status} className={classes.status} />
        {row.stale && <IconHistory size={15} className={classes.stale} role="img" title={t('stale')} />}
      </div>
    </td>
  );
});

export const PacketRow = memo(function PacketRow(props: PacketRowProps) {
  const { row, index, number, columns, columnIndexes, frozen, activeColumn, ticked, opened, onTick } = props;
  const serverText = useServerText();
  const valueAt = (column: SizedColumn) =>
    column.reference === REASON ? serverText(summaryOf(valueIn(row, column))) : valueIn(row, column);
  return (
    <tr aria-rowindex={number + 1} aria-selected={ticked} aria-current={opened || undefined} data-packet={row.id}>
      <LeadCell row={row} index={index} number={number} ticked={ticked} onTick={onTick} active={activeColumn === -1} />
      {columnIndexes.map((column, place) => {
        const shown = columns[column];
        return (
          shown && (
            <Fragment key={shown.reference}>
              {place === frozen && <Gap />}
              <Cell
                value={valueAt(shown)}
                row={index}
                column={column}
                frozen={column < frozen}
                active={column === activeColumn}
              />
            </Fragment>
          )
        );
      })}
      <Gap />
    </tr>
  );
});
