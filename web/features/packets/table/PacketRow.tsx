import { IconHistory } from '@tabler/icons-react';
import { memo, type MouseEvent } from 'react';
import { useMessages } from '@/lib/i18n';
import { StatusBadge } from '@/ui/StatusBadge';
import { messages } from '../messages';
import { LinkedText } from '../Value';
import { startOf, summaryOf } from '../values';
import type { Row } from './page';
import classes from './table.module.css';
import { valueIn, type SizedColumn } from './use-column-widths';

const CELL_CHARACTERS = 250;
/** Shorter values fit any column, and need no tooltip. */
const SHORT_CHARACTERS = 8;

const Cell = memo(function Cell({ value }: { value: unknown }) {
  const text = startOf(summaryOf(value), CELL_CHARACTERS);
  if (typeof value === 'number') return <td className={classes.number}>{text}</td>;
  return (
    <td title={text.length > SHORT_CHARACTERS ? text : undefined}>
      <LinkedText text={text} />
    </td>
  );
});

interface PacketRowProps {
  row: Row;
  /** Its place in the view, from 1. */
  number: number;
  /** The columns in sight. */
  columns: SizedColumn[];
  ticked: boolean;
  opened: boolean;
  onTick: (id: string, ticked: boolean, range: boolean) => void;
  onOpen: (id: string) => void;
}

export const PacketRow = memo(function PacketRow({
  row,
  number,
  columns,
  ticked,
  opened,
  onTick,
  onOpen,
}: PacketRowProps) {
  const t = useMessages(messages);
  const keepClosed = (event: MouseEvent) => event.stopPropagation();
  return (
    <tr
      aria-rowindex={number + 1}
      aria-current={opened || undefined}
      data-packet={row.id}
      data-ticked={ticked || undefined}
      // Selecting a cell's text to copy it is not a click on the row.
      onClick={({ detail }) => (detail === 0 || !getSelection()?.toString()) && onOpen(row.id)}
    >
      <td className={classes.lead} title={row.error ?? undefined}>
        <div>
          <label className={classes.tick} onClick={keepClosed}>
            <input
              type="checkbox"
              aria-label={t('selectRow', { number })}
              checked={ticked}
              onChange={({ nativeEvent }) => onTick(row.id, !ticked, (nativeEvent as PointerEvent).shiftKey)}
            />
          </label>
          <button type="button" className={classes.open} aria-label={t('openRow', { number })}>
            {number}
          </button>
          <StatusBadge status={row.status} className={classes.status} />
          {row.stale && <IconHistory size={15} className={classes.stale} role="img" title={t('stale')} />}
        </div>
      </td>
      <td aria-hidden className={classes.gap} />
      {columns.map((column) => (
        <Cell key={column.reference} value={valueIn(row, column)} />
      ))}
      <td aria-hidden className={classes.gap} />
    </tr>
  );
});
