import { useMemo, useState } from 'react';
import { fieldOf, summaryOf } from '../values';
import type { Column } from './column-layout';
import type { Row } from './page';

const SAMPLED_ROWS = 20;
const PIXELS = { perCharacter: 7.6, aroundValue: 24, aroundName: 62, narrowest: 96, widest: 320 };

export const valueIn = (row: Row, { reference, inherited }: Column) =>
  fieldOf(inherited ? row.inherited : row.payload, reference);

function fittingWidth(column: Column, rows: Row[]): number {
  const longest = Math.max(0, ...rows.map((row) => summaryOf(valueIn(row, column)).length));
  const needed = Math.max(
    longest * PIXELS.perCharacter + PIXELS.aroundValue,
    column.reference.length * PIXELS.perCharacter + PIXELS.aroundName,
  );
  return Math.round(Math.min(Math.max(needed, PIXELS.narrowest), PIXELS.widest));
}

export type SizedColumn = Column & { width: number };

/** A column without a chosen width fits the first rows that it is shown with, and then stays as it is. */
export function useColumnWidths(columns: Column[], rows: Row[]) {
  const [fitted, setFitted] = useState<ReadonlyMap<string, number>>(new Map());
  const [dragged, setDragged] = useState<{ reference: string; width: number } | null>(null);

  const isLoaded = ({ inherited, reference }: Column) =>
    rows[0] && (!inherited || Object.hasOwn(rows[0].inherited, reference));
  const unfitted = columns.filter((column) => !fitted.has(column.reference) && isLoaded(column));
  if (unfitted.length > 0) {
    const sample = rows.slice(0, SAMPLED_ROWS);
    setFitted(
      new Map([...fitted, ...unfitted.map((column) => [column.reference, fittingWidth(column, sample)] as const)]),
    );
  }

  const sized = useMemo(
    () =>
      columns.map((column): SizedColumn => {
        const chosen = dragged?.reference === column.reference ? dragged.width : column.width;
        return { ...column, width: chosen ?? fitted.get(column.reference) ?? fittingWidth(column, []) };
      }),
    [columns, fitted, dragged],
  );
  return { sized, setDragged };
}
