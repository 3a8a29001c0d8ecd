import type { Json } from '../../core/json';

/** A cell that the file itself calls a number. `text` has its digits as written or shown. */
export class Numeral {
  constructor(readonly text: string) {}
}

/** A cell whose value the file has settled: JSON other than a number, or a spreadsheet's date, truth value or text. */
export class Literal {
  constructor(
    readonly value: Json,
    readonly isDate = false,
  ) {}
}

/** A string is trimmed text whose meaning its column decides. */
export type Cell = string | Numeral | Literal;

export function textOfCell(cell: Cell): string {
  if (typeof cell === 'string') return cell;
  if (cell instanceof Numeral) return cell.text;
  return typeof cell.value === 'string' ? cell.value : JSON.stringify(cell.value);
}

export interface Row {
  /** As the user's editor counts them, from 1. */
  number: number;
  /** A JSON record has holes for the keys that it lacks. */
  cells: (Cell | undefined)[];
}

export interface RowBatch {
  rows: Row[];
  /** How much of the file has been read. */
  fraction: number;
}

export const isFilled = (cell: Cell | undefined): cell is Cell => cell !== undefined && cell !== '';

const SAMPLE_CHARACTERS = 10_000_000;

/** The first rows, for deciding how to read the rest. Of huge rows it gives fewer. */
export async function firstRows(batches: AsyncIterable<RowBatch>, count: number): Promise<Row[]> {
  const first: Row[] = [];
  let characters = 0;
  for await (const { rows } of batches) {
    for (const row of rows) {
      for (const cell of row.cells.filter(isFilled)) characters += textOfCell(cell).length;
      if (first.push(row) === count || characters > SAMPLE_CHARACTERS) return first;
    }
  }
  return first;
}
