import type { Delimiter, Encoding, Format, ImportOptions } from '../options';
import type { Warning } from '../problems';
import { firstRows, type RowBatch } from './cells';
import { csvRows, detectDelimiter } from './csv-rows';
import { jsonRows } from './json-rows';
import { findLayout, LAYOUT_SAMPLE_ROWS } from './layout';
import type { SourceFile } from './source-file';
import { Table } from './table';
import { chooseEncoding } from './text-file';
import { openSheet } from './xlsx-rows';

/** How a file is read, whether chosen or detected. Null where the format has no such thing. */
export interface FileShape {
  format: Format;
  encoding: Encoding | null;
  delimiter: Delimiter | null;
  header: number | null;
  sheets: string[];
  sheet: string | null;
}

export interface OpenTable {
  shape: FileShape;
  table: Table;
  /** The data rows, from the first one at every call. */
  batches(): AsyncIterable<RowBatch>;
  warnings: Warning[];
}

export async function openTable(file: SourceFile, options: ImportOptions): Promise<OpenTable> {
  const shape: FileShape = {
    format: file.format,
    encoding: null,
    delimiter: null,
    header: null,
    sheets: [],
    sheet: null,
  };
  if (file.format === 'xlsx') {
    const { sheets, sheet, rows, warnings } = await openSheet(file, options.sheet);
    return openGrid({ ...shape, sheets, sheet }, rows, warnings, options);
  }
  const { encoding, warnings } = chooseEncoding(file, options.encoding);
  if (file.format === 'csv') {
    const delimiter = options.delimiter ?? (await detectDelimiter(file, encoding));
    return openGrid({ ...shape, encoding, delimiter }, () => csvRows(file, encoding, delimiter), warnings, options);
  }
  const table = new Table(options);
  const batches = () => jsonRows(file, encoding, (key) => table.positionOf(key));
  return { shape: { ...shape, encoding }, table, batches, warnings };
}

async function openGrid(
  shape: FileShape,
  allRows: () => AsyncIterable<RowBatch>,
  warnings: Warning[],
  options: ImportOptions,
): Promise<OpenTable> {
  const layout = findLayout(await firstRows(allRows(), LAYOUT_SAMPLE_ROWS), options.header);
  return {
    shape: { ...shape, header: layout.header?.number ?? null },
    table: new Table(options, layout, shape.delimiter === 'comma'),
    warnings,
    async *batches() {
      for await (const { rows, fraction } of allRows()) {
        yield { rows: rows.filter(({ number }) => number >= layout.firstDataRow), fraction };
      }
    },
  };
}
