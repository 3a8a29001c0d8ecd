import type { JsonObject } from '../core/json';
import type { Row } from './import/cells';
import { openTable, type FileShape } from './import/open-table';
import { withSourceFile, type FileInput } from './import/source-file';
import type { ColumnSummary } from './import/table';
import type { ImportOptions } from './options';
import type { Warning } from './problems';

export interface Preview extends FileShape {
  columns: ColumnSummary[];
  rows: JsonObject[];
  warnings: Warning[];
}

const ROWS_SHOWN = 20;
const ROWS_OBSERVED = 10_000;

/** What an import with these options would make of the file's first rows. */
export function previewFile(input: FileInput, options: ImportOptions = {}): Promise<Preview> {
  return withSourceFile(input, async (file) => {
    const opened = await openTable(file, options);
    const { table } = opened;
    const shown: Row[] = [];
    let observed = 0;
    for await (const { rows } of opened.batches()) {
      table.observe(rows);
      shown.push(...rows.slice(0, ROWS_SHOWN - shown.length));
      if ((observed += rows.length) >= ROWS_OBSERVED) break;
    }
    return {
      ...opened.shape,
      columns: table.summary(),
      rows: shown.map((row) => JSON.parse(table.payloadOf(row)) as JsonObject),
      warnings: [...opened.warnings, ...table.warnings()],
    };
  });
}
