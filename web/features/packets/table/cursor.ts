import { clamp } from '@mantine/hooks';
import type { KeyboardEvent } from 'react';

/** A cell of the table. The header is row -1, and the tick box with the status is column -1. */
export interface Cursor {
  row: number;
  column: number;
}

const ROWS_PER_JUMP = 15;

export const cellId = ({ row, column }: Cursor) => `cell_${row}_${column}`;

export function cursorAt(element: EventTarget): Cursor | undefined {
  const [, row, column] = (element as Element).closest('[id^=cell_]')?.id.split('_') ?? [];
  return row ? { row: Number(row), column: Number(column) } : undefined;
}

export const within = ({ row, column }: Cursor, rows: number, columns: number): Cursor => ({
  row: clamp(row, -1, rows - 1),
  column: clamp(column, -1, columns - 1),
});

/** Where a key takes the cursor, as in a spreadsheet. It may be past the table's edge. */
export function movedBy({ key, ctrlKey, metaKey }: KeyboardEvent, { row, column }: Cursor): Cursor | undefined {
  const far = ctrlKey || metaKey;
  const moves: Record<string, Partial<Cursor>> = {
    ArrowUp: { row: far ? 0 : row - 1 },
    ArrowDown: { row: far ? Infinity : row + 1 },
    ArrowLeft: { column: far ? 0 : column - 1 },
    ArrowRight: { column: far ? Infinity : column + 1 },
    PageUp: { row: Math.max(0, row - ROWS_PER_JUMP) },
    PageDown: { row: row + ROWS_PER_JUMP },
    Home: { column: 0, row: far ? 0 : row },
    End: { column: Infinity, row: far ? Infinity : row },
  };
  return moves[key] && { row, column, ...moves[key] };
}
