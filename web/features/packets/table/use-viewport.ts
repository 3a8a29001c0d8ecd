import { clamp } from '@mantine/hooks';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useMemo, useRef } from 'react';
import type { SizedColumn } from './use-sized-columns';

const ROW_HEIGHT = 34;

const widthOf = (columns: SizedColumn[]) => columns.reduce((sum, { width }) => sum + width, 0);

/** Which rows and columns are in sight. The lead and the first `frozen` columns always are. */
export function useViewport(rowCount: number, columns: SizedColumn[], frozen: number, leadWidth: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const moving = useMemo(() => columns.slice(frozen), [columns, frozen]);
  const shared = { getScrollElement: () => scroller.current, useFlushSync: false };
  const down = useVirtualizer({ ...shared, count: rowCount, estimateSize: () => ROW_HEIGHT, overscan: 6 });
  const across = useVirtualizer({
    ...shared,
    horizontal: true,
    count: moving.length,
    estimateSize: (index) => moving[index]?.width ?? 0,
    // A new function makes the virtualiser measure again.
    getItemKey: useCallback((index: number) => moving[index]?.reference ?? index, [moving]),
    overscan: 1,
  });
  const [rows, inSight] = [down.getVirtualItems(), across.getVirtualItems()];
  const [from, to] = [inSight[0]?.index ?? 0, inSight.at(-1)?.index ?? -1];
  const fixedWidth = leadWidth + widthOf(columns.slice(0, frozen));

  /** Scrolls as little as will show that cell. The header is row -1 and the lead is column -1. */
  function reveal(row: number, column: number) {
    const box = scroller.current;
    if (!box) return;
    const rowTop = row * ROW_HEIGHT;
    if (row >= 0) box.scrollTop = clamp(box.scrollTop, rowTop + 2 * ROW_HEIGHT - box.clientHeight, rowTop);
    if (column < frozen) return;
    const [start = 0, end = 0] = [column, column + 1].map((index) => widthOf(columns.slice(frozen, index)));
    box.scrollLeft = clamp(box.scrollLeft, end + fixedWidth - box.clientWidth, start);
  }

  return {
    scroller,
    reveal,
    rowIndexes: rows.map(({ index }) => index),
    /** The indexes of the columns to draw, frozen ones first. */
    columnIndexes: useMemo(
      () => [...Array(frozen + to - from + 1).keys()].map((place) => (place < frozen ? place : place + from)),
      [frozen, from, to],
    ),
    above: rows[0]?.start ?? 0,
    below: down.getTotalSize() - (rows.at(-1)?.end ?? 0),
    before: inSight[0]?.start ?? 0,
    width: fixedWidth + across.getTotalSize(),
  };
}
