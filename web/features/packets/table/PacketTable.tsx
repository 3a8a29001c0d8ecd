import { useCallbackRef } from '@mantine/hooks';
import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, useCallback, useEffect, useMemo, useRef, type CSSProperties, type KeyboardEvent } from 'react';
import { useLocale, useMessages } from '@/lib/i18n';
import { messages } from '../messages';
import type { ChangeView } from '../use-view';
import type { Order } from '../view';
import type { Column } from './column-layout';
import { HeaderCell } from './HeaderCell';
import { PacketRow } from './PacketRow';
import type { Row } from './page';
import classes from './table.module.css';
import { useColumnWidths } from './use-column-widths';
import type { Selection } from './use-selection';

const ROW_HEIGHT = 34;
/** The tick box, the status and the mark of a stale packet; the row's number comes on top. */
const LEAD_WIDTH = { en: 152, ru: 176 };
const DIGIT_WIDTH = 8;

interface PacketTableProps {
  rows: Row[];
  offset: number;
  /** The table scrolls to its top when this changes. */
  place?: string;
  /** All columns, hidden ones included. */
  columns: Column[];
  order: Order | null;
  selection: Selection;
  openedId: string | null;
  change: ChangeView;
}

/** Draws only the rows and columns in sight, so that a thousand of one by hundreds of the other stay quick. */
export const PacketTable = memo(function PacketTable({
  rows,
  offset,
  place,
  columns,
  order,
  selection,
  openedId,
  change,
}: PacketTableProps) {
  const t = useMessages(messages);
  const scroller = useRef<HTMLDivElement>(null);
  const lastTicked = useRef<string>(undefined);
  const visible = useMemo(() => columns.filter(({ hidden }) => !hidden), [columns]);
  const { sized, setDragged } = useColumnWidths(visible, rows);
  const numberWidth = DIGIT_WIDTH * Math.max(3, String(offset + rows.length).length);
  const leadWidth = LEAD_WIDTH[useLocale()] + numberWidth;

  const getScrollElement = () => scroller.current;
  const down = useVirtualizer({
    count: rows.length,
    getScrollElement,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
    useFlushSync: false,
  });
  const across = useVirtualizer({
    horizontal: true,
    count: sized.length,
    getScrollElement,
    estimateSize: (index) => sized[index]?.width ?? 0,
    // A new function makes the virtualiser measure again.
    getItemKey: useCallback((index: number) => sized[index]?.reference ?? index, [sized]),
    overscan: 2,
    useFlushSync: false,
  });
  const [rowsInSight, columnsInSight] = [down.getVirtualItems(), across.getVirtualItems()];
  const [from, to] = [columnsInSight[0]?.index ?? 0, columnsInSight.at(-1)?.index ?? -1];
  const shown = useMemo(() => sized.slice(from, to + 1), [sized, from, to]);
  useEffect(() => scroller.current?.scrollTo({ top: 0 }), [place]);

  const isTicked = ({ id }: Row) => selection.all || selection.ids.has(id);
  const open = useCallback((packet: string) => change({ packet }), [change]);
  const tick = useCallbackRef((id: string, ticked: boolean, range: boolean) => {
    const ids = rows.map((row) => row.id);
    const [here, there] = [ids.indexOf(id), range ? ids.indexOf(lastTicked.current ?? '') : -1];
    if (selection.all) selection.mark(ids, true);
    selection.mark(there < 0 ? [id] : ids.slice(Math.min(here, there), Math.max(here, there) + 1), ticked);
    lastTicked.current = id;
  });

  /** Up and down go to the same control of the next row; an open packet panel follows. */
  function moveFocus(event: KeyboardEvent<HTMLElement>) {
    const control = event.target as HTMLElement;
    const row = control.closest('tr');
    const neighbour = { ArrowUp: row?.previousElementSibling, ArrowDown: row?.nextElementSibling }[
      event.key
    ] as HTMLElement | null;
    if (!neighbour?.dataset.packet) return;
    event.preventDefault();
    neighbour.querySelector<HTMLElement>(control.matches('input') ? 'input' : 'button')?.focus();
    if (openedId) change({ packet: neighbour.dataset.packet }, 'replace');
  }

  const tickedCount = rows.filter(isTicked).length;
  const wholePage = tickedCount > 0 && tickedCount === rows.length;
  const style = { '--number-width': `${numberWidth}px`, scrollPaddingLeft: leadWidth } as CSSProperties;
  return (
    <div ref={scroller} className={classes.scroller} style={style} role="region" aria-label={t('table')} tabIndex={0}>
      <table className={classes.table} style={{ width: leadWidth + across.getTotalSize() }} aria-rowcount={-1}>
        <thead>
          <tr aria-rowindex={1}>
            <th scope="col" className={classes.lead} style={{ width: leadWidth }}>
              <div>
                <label className={classes.tick}>
                  <input
                    type="checkbox"
                    aria-label={t('selectPage')}
                    checked={wholePage}
                    ref={(box) => void (box && (box.indeterminate = tickedCount > 0 && !wholePage))}
                    onChange={() =>
                      selection.all
                        ? selection.clear()
                        : selection.mark(
                            rows.map(({ id }) => id),
                            !wholePage,
                          )
                    }
                  />
                </label>
                <span className={classes.open} />
                {t('status')}
              </div>
            </th>
            <td aria-hidden className={classes.gap} style={{ width: columnsInSight[0]?.start ?? 0 }} />
            {shown.map((column) => (
              <HeaderCell
                key={column.reference}
                column={column}
                columns={columns}
                direction={order?.field === column.reference ? order.direction : undefined}
                change={change}
                onDrag={setDragged}
              />
            ))}
            <td aria-hidden className={classes.gap} />
          </tr>
        </thead>
        <tbody onKeyDown={moveFocus}>
          <tr aria-hidden style={{ height: rowsInSight[0]?.start ?? 0 }} />
          {rowsInSight.map(({ index }) => {
            const row = rows[index];
            return (
              row && (
                <PacketRow
                  key={row.id}
                  row={row}
                  number={offset + index + 1}
                  columns={shown}
                  ticked={isTicked(row)}
                  opened={row.id === openedId}
                  onTick={tick}
                  onOpen={open}
                />
              )
            );
          })}
          <tr aria-hidden style={{ height: down.getTotalSize() - (rowsInSight.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </div>
  );
});
