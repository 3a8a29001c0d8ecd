import type { Json } from '../../core/json';

/** Values in the order of the columns. Undefined is a field that the record lacks. */
export type ExportRow = (Json | undefined)[];

/** What every format's writer takes. */
export interface ExportTable {
  columns: string[];
  batches: AsyncIterable<ExportRow[]> | Iterable<ExportRow[]>;
}

/** Names for added columns that differ from all the `taken` ones. */
export function withFreeNames(taken: string[], wanted: string[]): string[] {
  const names = new Set(taken);
  for (let name of wanted) {
    while (names.has(name)) name = `_${name}`;
    names.add(name);
  }
  return [...names];
}
