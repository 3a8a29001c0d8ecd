import sql, { join, raw, type Sql } from 'sql-template-tag';
import type { Json, JsonObject } from '../../core/json';
import { LIMITS } from '../../core/limits';
import type { Tx } from '../../db/database';
import { reasonsOf, statusOfLetter } from '../../packets/outcomes';
import type { PacketView } from '../../packets/view';
import type { ExportOptions, Metadata } from '../options';
import { withFreeNames, type ExportRow, type ExportTable } from './rows';

interface Fetched extends Partial<Record<Metadata, Json>> {
  /** JSON text: the payload, or the list of the chosen columns' values. */
  data: string;
  packetId?: number;
}

// Ids go as text, as in the API; they are too long for a spreadsheet's numbers.
const METADATA_SQL: Record<Metadata, (view: PacketView) => Sql> = {
  id: () => sql`p.id::text`,
  parentId: () => sql`(select id::text from packet where id = p.parent_id and payload is not null)`,
  ancestorIds: () =>
    sql`array(select id::text from packet where id = any(p.path) and payload is not null order by array_position(p.path, id))`,
  runId: () => sql`p.run_id::text`,
  createdAt: () => sql`to_char(p.created_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`,
  status: (view) => view.statusLetter(),
  reason: () => sql`p.id as "packetId", null`,
};

const FIRST_FETCH = 50;
const LARGEST_FETCH = 1000;
const CHARACTERS_PER_FETCH = 250_000;

/** The view's rows, through a cursor of this transaction. It resolves once the first of them have been found. */
export async function packetRows(tx: Tx, view: PacketView, options: ExportOptions): Promise<ExportTable> {
  const references = options.columns && [...new Set(options.columns)];
  const fields = references ?? view.processor.columns;
  const meta = [...new Set(options.meta)];
  const statement = view.select((reader) =>
    join([
      sql`(${references ? reader.values(references) : sql`p.payload`})::text as data`,
      ...meta.map((name) => sql`${METADATA_SQL[name](view)} as ${raw(`"${name}"`)}`),
    ]),
  );
  await tx.rows(sql`select set_config('statement_timeout', ${`${LIMITS.readSeconds}s`}, true)`);
  await tx.rows(sql`declare exported no scroll cursor for ${statement}`);
  const fetch = (count: number) => tx.rows<Fetched>(raw(`fetch ${count} from exported`));

  const rowOf = (fetched: Fetched): ExportRow => {
    const row = references ? (JSON.parse(fetched.data) as ExportRow) : valuesOf(fetched.data, fields);
    for (const name of meta) {
      row.push(name === 'status' ? statusOfLetter(fetched.status as string)?.toUpperCase() : fetched[name]);
    }
    return row;
  };

  async function* batches(fetched: Fetched[]): AsyncGenerator<ExportRow[]> {
    while (fetched.length > 0) {
      if (meta.includes('reason')) await addReasons(tx, view, fetched);
      const characters = fetched.reduce((sum, { data }) => sum + data.length, 0);
      // PostgreSQL finds the next rows while these are written.
      const next = fetch(Math.min(LARGEST_FETCH, Math.ceil((fetched.length * CHARACTERS_PER_FETCH) / characters)));
      next.catch(() => undefined);
      yield fetched.map(rowOf);
      fetched = await next;
    }
  }

  const columns = withFreeNames(
    fields,
    meta.map((name) => `_${name}`),
  );
  return { columns, batches: batches(await fetch(FIRST_FETCH)) };
}

function valuesOf(json: string, fields: string[]): ExportRow {
  const payload = JSON.parse(json) as JsonObject;
  return fields.map((field) => (Object.hasOwn(payload, field) ? payload[field] : undefined));
}

async function addReasons(tx: Tx, view: PacketView, fetched: Fetched[]): Promise<void> {
  const ids = fetched.map(({ packetId = -1 }) => packetId);
  const reasons = await reasonsOf(tx, view.graph, ids);
  for (const [index, row] of fetched.entries()) row.reason = reasons[index] ?? null;
}
