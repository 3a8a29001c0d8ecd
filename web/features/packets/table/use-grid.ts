import { useCallbackRef, useClipboard, useDidUpdate } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';
import { useRef, useState, type KeyboardEvent, type MouseEvent } from 'react';
import { useMessages } from '@/lib/i18n';
import { messages } from '../messages';
import type { ChangeView } from '../use-view';
import { isNested } from '../values';
import type { Order } from '../view';
import { REASON } from './column-layout';
import { cellId, cursorAt, movedBy, within, type Cursor } from './cursor';
import type { Row } from './page';
import type { Selection } from './use-selection';
import { valueIn, type SizedColumn } from './use-sized-columns';

interface GridOptions {
  rows: Row[];
  columns: SizedColumn[];
  order: Order | null;
  selection: Selection;
  openedId: string | null;
  change: ChangeView;
  reveal: (row: number, column: number) => void;
}

function useCopy() {
  const t = useMessages(messages);
  const { copy, copied, error } = useClipboard({ timeout: 300 });
  useDidUpdate(() => {
    if (copied) notifications.show({ id: 'copied', message: t('copied'), autoClose: 1500 });
    else if (error) notifications.show({ color: 'red', message: t('notCopied') });
  }, [copied, error]);
  return (value: unknown) => copy(isNested(value) ? JSON.stringify(value) : String(value ?? ''));
}

/** What the mouse and the keys do in the table. It is one tab stop, with a cursor that outlives scrolling. */
export function useGrid({ rows, columns, order, selection, openedId, change, reveal }: GridOptions) {
  const table = useRef<HTMLTableElement>(null);
  const lastTicked = useRef<string>(undefined);
  const [wanted, setCursor] = useState<Cursor>({ row: 0, column: 0 });
  const [menuAt, setMenuAt] = useState<{ x: number; y: number }>();
  const copy = useCopy();
  const cursor = within(wanted, rows.length, columns.length);
  const [row, column] = [rows[cursor.row], columns[cursor.column]];
  const focus = () => table.current?.focus({ preventScroll: true });
  const copyCell = () => row && column && copy(valueIn(row, column));

  const tick = useCallbackRef((index: number, range: boolean) => {
    const ids = rows.map(({ id }) => id);
    const id = ids[index];
    if (id === undefined) return selection.togglePage(ids);
    const other = range ? ids.indexOf(lastTicked.current ?? '') : -1;
    if (selection.all) selection.mark(ids, true);
    selection.mark(
      other < 0 ? [id] : ids.slice(Math.min(index, other), Math.max(index, other) + 1),
      !selection.has(id),
    );
    lastTicked.current = id;
  });

  const openMenu = useCallbackRef((cell: Cursor, point?: { x: number; y: number }) => {
    const box = document.getElementById(cellId(cell))?.getBoundingClientRect();
    if (!box || cell.column < 0) return;
    setCursor(cell);
    setMenuAt(point ?? { x: box.left, y: box.bottom });
  });

  /** A row opens; a header sorts up, then down, then not at all. */
  function activate(cell: Cursor) {
    const [packet, field] = [rows[cell.row]?.id, columns[cell.column]?.reference];
    if (packet) return change({ packet }, openedId ? 'replace' : 'push');
    if (field === undefined || field === REASON) return;
    const direction = order?.field === field ? order.direction : null;
    change(direction === 'DESC' ? { sort: null, dir: null } : { sort: field, dir: direction && 'desc' });
  }

  function move(target: Cursor) {
    const next = within(target, rows.length, columns.length);
    setCursor(next);
    reveal(next.row, next.column);
    if (openedId && next.row >= 0 && rows[next.row]?.id !== openedId) activate(next);
  }

  function actionOf(event: KeyboardEvent): (() => unknown) | undefined {
    const { key, code, altKey, shiftKey } = event;
    if (altKey) return key === 'ArrowDown' ? () => openMenu(cursor) : undefined;
    if (key === 'Enter') return () => activate(cursor);
    if (key === ' ') return () => tick(cursor.row, shiftKey);
    // By the key's place too, so that they work on a Russian layout.
    const isShortcut = (letter: string) =>
      (event.ctrlKey || event.metaKey) && (/^\w$/.test(key) ? key === letter : code === `Key${letter.toUpperCase()}`);
    if (isShortcut('a')) return () => tick(-1, false);
    if (isShortcut('c') && !getSelection()?.toString()) return copyCell;
    const target = movedBy(event, cursor);
    return target && (() => move(target));
  }

  const handlers = {
    onKeyDown(event: KeyboardEvent) {
      const action = actionOf(event);
      if (!action) return;
      event.preventDefault();
      action();
    },
    onClick({ target }: MouseEvent) {
      const cell = cursorAt(target);
      if (!cell) return;
      setCursor(cell);
      // Selecting a cell's text to copy it is not a click on the row.
      if ((target as Element).closest('a, label')) focus();
      else if (!getSelection()?.toString()) activate(cell);
    },
    onContextMenu(event: MouseEvent) {
      const cell = cursorAt(event.target);
      // A link keeps the browser's own menu.
      if ((event.target as Element).closest('a') || cell?.column === -1) return;
      event.preventDefault();
      // The keyboard's menu key aims at the table itself.
      if (cell) openMenu(cell, { x: event.clientX, y: event.clientY });
      else if (event.target === table.current) openMenu(cursor);
    },
  };

  function closeMenu() {
    setMenuAt(undefined);
    focus();
  }

  return {
    table,
    cursor,
    setCursor,
    handlers,
    tick,
    openMenu,
    menu: menuAt && column && { at: menuAt, row, column, onCopy: copyCell, onClose: closeMenu },
  };
}
