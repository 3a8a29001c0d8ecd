import sql, { join, type Sql } from 'sql-template-tag';
import type { Json, JsonObject } from '../../core/json';
import type { Tx } from '../../db/database';
import { reasonsOf, statusOfLetter } from '../../packets/outcomes';
import type { PacketView } from '../../packets/view';
import type { ExportOptions, Metadata } from '../options';
import { readCursor } from './read-cursor';
import { withFreeNames, type ExportRow, type ExportTable } from './rows';

/** The payload, or the list of the chosen columns' values; then the metadata. */
type Fetched = [data: JsonObject | ExportRow, ...metadata: Json[]];

// Ids go as text, as in the API; they are too long for a spreadsheet's numbers.
const METADATA_SQL: Record<Metadata, (view: PacketView) => Sql> = {
  id: () => sql`p.id::text`,
  parentId: () => sql`(select id::text from packet where id = p.parent_id and payload is not null)`,
  ancestorIds: () =>
    sql`array(select id::text from packet where id = any(p.path) and payload is not null order by array_position(p.path, id))`,
  runId: () => sql`p.run_id::text`,
  createdAt: () => sql`to_char(p.created_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`,
  status: (view) => view.statusLetter(),
  // Replaced by the reason, which is worked out for a batch at a time.
  reason: () => sql`p.id`,
};

/** The view's rows, through a cursor of this transaction. It resolves once the first of them have been found. */
export async function packetRows(tx: Tx, view: PacketView, options: ExportOptions): Promise<ExportTable> {
  const references = options.columns && [...new Set(options.columns)];
  const fields = references ?? view.processor.columns;
  const meta = [...new Set(options.meta)];
  const statement = view.select((reader) => {
    const data = references ? reader.values(references) : sql`p.payload`;
    const metadata = meta.map((name) => sql`',', coalesce(to_json(${METADATA_SQL[name](view)}), 'null')`);
    return sql`concat('[', ${join([data, ...metadata])}, ']')`;
  });
  const fetched = await readCursor<Fetched>(tx, statement);

  function rowOf(values: Fetched): ExportRow {
    const data = values[0];
    const row = Array.isArray(data)
      ? data
      : fields.map((field) => (Object.hasOwn(data, field) ? data[field] : undefined));
    for (let index = 0; index < meta.length; index++) {
      const value = values[index + 1] as Json;
      row.push(meta[index] === 'status' ? statusOfLetter(value as string).toUpperCase() : value);
    }
    return row;
  }

  async function* batches(): AsyncGenerator<ExportRow[]> {
    const reason = fields.length + meta.indexOf('reason');
    for await (const batch of fetched) {
      const rows = batch.map(rowOf);
      if (meta.includes('reason')) {
        const reasons = await reasonsOf(
          tx,
          view.graph,
          rows.map((row) => Number(row[reason])),
        );
        for (const [index, row] of rows.entries()) row[reason] = reasons[index] ?? null;
      }
      yield rows;
    }
  }

  const columns = withFreeNames(
    fields,
    meta.map((name) => `_${name}`),
  );
  return { columns, batches: batches() };
}
