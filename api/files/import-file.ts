import sql, { type Sql } from 'sql-template-tag';
import type { Database, Tx } from '../db/database';
import { appendInput } from '../packets/append-input';
import { copyPayloads } from '../packets/copy-payloads';
import { openTable, type OpenTable } from './import/open-table';
import { withSourceFile, type FileInput } from './import/source-file';
import type { ColumnSummary } from './import/table';
import type { ImportOptions } from './options';
import { warning, type Warning } from './problems';

export interface ImportProgress {
  rows: number;
  /** How much of the file has been read. It starts again if a late row changes a column's type. */
  fraction: number;
}

export interface ImportControls {
  onProgress?: (progress: ImportProgress) => void;
  /** Aborting stores nothing. */
  signal?: AbortSignal;
}

export interface ImportResult {
  added: number;
  alreadyImported: boolean;
  columns: ColumnSummary[];
  warnings: Warning[];
}

/** Stores a file's rows as packets of an input processor: all of them, or none. */
export function importFile(
  db: Database,
  processorId: number,
  input: FileInput,
  options: ImportOptions & ImportControls = {},
): Promise<ImportResult> {
  return withSourceFile(input, async (file) => {
    const opened = await openTable(file, options);
    const { table, shape } = opened;
    let added = 0;
    let heldAs: string | undefined;
    await db.transaction((tx) =>
      appendInput(tx, processorId, async (firstId) => {
        const key = sql`${processorId}, ${file.hash}, ${shape.sheet ?? ''}`;
        if (!options.force) heldAs = await nameHeldAs(tx, key);
        if (heldAs === undefined) added = await storeRows(tx, firstId, opened, options);
        if (added > 0) await recordFile(tx, key, input.name);
        return { count: added, columns: table.summary().map(({ name }) => name) };
      }),
    );
    if (heldAs !== undefined) {
      return { added, alreadyImported: true, columns: [], warnings: [warning('ALREADY_IMPORTED', { name: heldAs })] };
    }
    return {
      added,
      alreadyImported: false,
      columns: table.summary(),
      warnings: [...opened.warnings, ...table.warnings()],
    };
  });
}

async function nameHeldAs(tx: Tx, key: Sql): Promise<string | undefined> {
  const [held] = await tx.rows<{ name: string }>(
    sql`select name from imported_file where (processor_id, content_hash, sheet) = (${key})`,
  );
  return held?.name;
}

async function recordFile(tx: Tx, key: Sql, name: string): Promise<void> {
  await tx.rows(sql`
    insert into imported_file (processor_id, content_hash, sheet, name)
    values (${key}, ${name.replaceAll('\0', '')}) on conflict do nothing`);
}

/**
 * Rows are stored as they are read, with the types that the rows so far suggest. If a late row changes a column's type,
 * the rest is only observed, and the file is stored again with the types of the whole.
 */
async function storeRows(tx: Tx, firstId: number, opened: OpenTable, controls: ImportControls): Promise<number> {
  const { table } = opened;
  let typesHold = true;
  async function* payloads() {
    let rowCount = 0;
    for await (const { rows, fraction } of opened.batches()) {
      controls.signal?.throwIfAborted();
      if (!table.observe(rows)) typesHold = false;
      if (typesHold) yield rows.map((row) => table.payloadOf(row));
      controls.onProgress?.({ rows: (rowCount += rows.length), fraction });
    }
    table.refuseUnknownTypes();
  }

  await tx.rows(sql`savepoint before_rows`);
  const count = await copyPayloads(tx, firstId, payloads());
  if (typesHold) return count;
  await tx.rows(sql`rollback to before_rows`);
  return storeRows(tx, firstId, opened, controls);
}
