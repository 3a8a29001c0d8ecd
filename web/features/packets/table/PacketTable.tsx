import { useCallbackRef, useDidUpdate, usePrevious } from '@mantine/hooks';
import { Fragment, memo, type CSSProperties } from 'react';
import { useLocale, useMessages } from '@/lib/i18n';
import { messages } from '../messages';
import type { ChangeView } from '../use-view';
import type { Order } from '../view';
import { CellMenu } from './CellMenu';
import type { Layout } from './column-layout';
import { cellId } from './cursor';
import { HeaderCell } from './HeaderCell';
import { Gap, PacketRow } from './PacketRow';
import type { Row } from './page';
import classes from './table.module.css';
import { useGrid } from './use-grid';
import type { Selection } from './use-selection';
import { useSizedColumns } from './use-sized-columns';
import { useViewport } from './use-viewport';

/** The tick box, the status and the mark of a stale packet; the row's number comes on top. */
const LEAD_WIDTH = { en: 152, ru: 176 };
const DIGIT_WIDTH = 8;

interface PacketTableProps {
  rows: Row[];
  offset: number;
  /** The table scrolls to its top when this changes. */
  place?: string;
  layout: Layout;
  order: Order | null;
  selection: Selection;
  openedId: string | null;
  change: ChangeView;
}

/** Draws only the rows and columns in sight, so that a thousand of one by hundreds of the other stay quick. */
export const PacketTable = memo(function PacketTable(props: PacketTableProps) {
  const { rows, offset, place, layout, order, selection, openedId, change } = props;
  const { frozen } = layout;
  const t = useMessages(messages);
  const { sized: columns, setDragged } = useSizedColumns(layout.shown, rows);
  const numberWidth = DIGIT_WIDTH * Math.max(3, String(offset + rows.length).length);
  const leadWidth = LEAD_WIDTH[useLocale()] + numberWidth;
  const { scroller, reveal, rowIndexes, columnIndexes, ...space } = useViewport(
    rows.length,
    columns,
    frozen,
    leadWidth,
  );
  const { table, cursor, setCursor, handlers, tick, openMenu, menu } = useGrid({ ...props, columns, reveal });
  const openColumnMenu = useCallbackRef((column: number) => openMenu({ row: -1, column }));

  useDidUpdate(() => {
    scroller.current?.scrollTo({ top: 0 });
    setCursor(({ row, column }) => ({ row: Math.min(row, 0), column }));
  }, [place]);

  // An ancestor's field joins at the far right, where nobody would see it.
  const added = layout.all.filter(({ inherited }) => inherited);
  const addedBefore = usePrevious(added.length) ?? added.length;
  useDidUpdate(() => {
    if (added.length > addedBefore) scroller.current?.scrollTo({ left: space.width });
  }, [added.length]);

  const tickedCount = rows.filter(({ id }) => selection.has(id)).length;
  const isDrawn = [-1, ...rowIndexes].includes(cursor.row) && [-1, ...columnIndexes].includes(cursor.column);
  const activeColumnIn = (row: number) => (row === cursor.row ? cursor.column : undefined);
  const style = { '--number-width': `${numberWidth}px`, '--lead-width': `${leadWidth}px` } as CSSProperties;
  return (
    <div ref={scroller} className={classes.scroller} style={style}>
      <table
        ref={table}
        role="grid"
        tabIndex={0}
        className={classes.table}
        style={{ width: space.width }}
        aria-label={t('table')}
        aria-description={t('keys')}
        aria-multiselectable
        aria-rowcount={-1}
        aria-colcount={columns.length + 1}
        aria-activedescendant={isDrawn ? cellId(cursor) : undefined}
        {...handlers}
      >
        <thead>
          <tr aria-rowindex={1}>
            <th
              scope="col"
              id={cellId({ row: -1, column: -1 })}
              className={classes.lead}
              aria-colindex={1}
              data-active={activeColumnIn(-1) === -1 || undefined}
            >
              <div>
                <label className={classes.tick}>
                  <input
                    type="checkbox"
                    tabIndex={-1}
                    aria-label={t('selectPage')}
                    checked={tickedCount === rows.length}
                    ref={(box) => void (box && (box.indeterminate = tickedCount > 0 && tickedCount < rows.length))}
                    onChange={() => tick(-1, false)}
                  />
                </label>
                <span className={classes.place} />
                {t('status')}
              </div>
            </th>
            {columnIndexes.map((index, place) => {
              const column = columns[index];
              return (
                column && (
                  <Fragment key={column.reference}>
                    {place === frozen && <Gap width={space.before} />}
                    <HeaderCell
                      column={column}
                      index={index}
                      columns={layout.all}
                      direction={order?.field === column.reference ? order.direction : undefined}
                      frozen={index < frozen}
                      active={activeColumnIn(-1) === index}
                      change={change}
                      onDrag={setDragged}
                      onMenu={openColumnMenu}
                    />
                  </Fragment>
                )
              );
            })}
            <Gap />
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden style={{ height: space.above }} />
          {rowIndexes.map((index) => {
            const row = rows[index];
            return (
              row && (
                <PacketRow
                  key={row.id}
                  row={row}
                  index={index}
                  number={offset + index + 1}
                  columns={columns}
                  columnIndexes={columnIndexes}
                  frozen={frozen}
                  activeColumn={activeColumnIn(index)}
                  ticked={selection.has(row.id)}
                  opened={row.id === openedId}
                  onTick={tick}
                />
              )
            );
          })}
          <tr aria-hidden style={{ height: space.below }} />
        </tbody>
      </table>
      {menu && (
        <CellMenu
          {...menu}
          rows={rows}
          columns={layout.all}
          isFrozen={cursor.column < frozen}
          order={order}
          change={change}
        />
      )}
    </div>
  );
});
