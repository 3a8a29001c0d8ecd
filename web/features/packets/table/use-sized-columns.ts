import { useMemo, useState } from 'react';
import { fieldOf, isAbsent, isNested, summaryOf } from '../values';
import { allowedWidth, type Column } from './column-layout';
import type { Row } from './page';

const SAMPLED_ROWS = 20;
const MEASURED_CHARACTERS = 200;
const PIXELS = { character: 7.4, wideCharacter: 9.2, aroundValue: 26, aroundName: 66, widestUnasked: 320 };

export type ValueType = 'text' | 'number' | 'date' | 'link' | 'boolean' | 'nested';
export type SizedColumn = Column & { width: number; type: ValueType };
export type Dragged = { reference: string; width: number } | null;

export const valueIn = (row: Row, { name, inherited }: Column) =>
  fieldOf(inherited ? row.inherited : row.payload, name);

/** Digits and capitals count for more, so that an INN or a name in capitals is not cut. */
function widthOf(text: string): number {
  const start = text.slice(0, MEASURED_CHARACTERS);
  const wide = start.match(/[\d\p{Lu}]/gu)?.length ?? 0;
  return wide * PIXELS.wideCharacter + (start.length - wide) * PIXELS.character;
}

function typeOf(value: unknown): ValueType {
  if (isNested(value)) return 'nested';
  if (typeof value === 'number') return 'number';
  if (typeof value === 'boolean') return 'boolean';
  if (/^\d{4}-\d\d-\d\d/.test(String(value))) return 'date';
  return /^(https?:\/\/|www\.)\S+$/i.test(String(value)) ? 'link' : 'text';
}

/** The width that these rows' values need, and the type that they share. */
export function fit(column: Column, rows: Row[], widest?: number): Pick<SizedColumn, 'width' | 'type'> {
  const values = rows.map((row) => valueIn(row, column)).filter((value) => !isAbsent(value));
  const needed = Math.max(
    widthOf(column.name) + PIXELS.aroundName,
    ...values.map((value) => widthOf(summaryOf(value)) + PIXELS.aroundValue),
  );
  const [type = 'text', ...others] = new Set(values.map(typeOf));
  return { width: allowedWidth(needed, widest), type: others.length > 0 ? 'text' : type };
}

/** A column without a chosen width fits the first rows that it is shown with, and then stays as it is. */
export function useSizedColumns(columns: Column[], rows: Row[]) {
  const [fitted, setFitted] = useState<ReadonlyMap<string, ReturnType<typeof fit>>>(new Map());
  const [dragged, setDragged] = useState<Dragged>(null);

  const isLoaded = ({ inherited, reference }: Column) =>
    rows[0] && (!inherited || Object.hasOwn(rows[0].inherited, reference));
  const unfitted = columns.filter((column) => !fitted.has(column.reference) && isLoaded(column));
  if (unfitted.length > 0) {
    const sample = rows.slice(0, SAMPLED_ROWS);
    const fits = unfitted.map((column) => [column.reference, fit(column, sample, PIXELS.widestUnasked)] as const);
    setFitted(new Map([...fitted, ...fits]));
  }

  const sized = useMemo(
    () =>
      columns.map((column): SizedColumn => {
        const { width, type } = fitted.get(column.reference) ?? fit(column, [], PIXELS.widestUnasked);
        const chosen = dragged?.reference === column.reference ? dragged.width : column.width;
        return { ...column, type, width: chosen ?? width };
      }),
    [columns, fitted, dragged],
  );
  return { sized, setDragged };
}
