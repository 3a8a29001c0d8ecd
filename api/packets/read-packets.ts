import sql from 'sql-template-tag';
import type { Json, JsonObject } from '../core/json';
import type { Queryable } from '../db/database';
import type { PacketEntity } from '../db/entities/packet.entity';
import { idList, processorIdOf } from '../db/ids';
import type { PacketView } from './view';

const SMALL_PAYLOAD_BYTES = 2000;

/** A packet that has not been deleted. */
export interface LivePacket extends Pick<PacketEntity, 'id' | 'parentId' | 'createdAt' | 'runId' | 'path'> {
  /** Null for a larger one, which `payloadsById` reads for those who ask. Most are small, and so cost no second read. */
  smallPayload: JsonObject | null;
}

/** In the order of `ids`; null for one that is unknown or deleted. */
export async function packetsById(db: Queryable, ids: readonly number[]): Promise<(LivePacket | null)[]> {
  if (ids.length === 0) return [];
  const [rows, inColumnOrder] = await Promise.all([
    db.rows<LivePacket>(sql`
      select id, parent_id as "parentId", created_at as "createdAt", run_id as "runId", path,
        case when pg_column_size(payload) <= ${SMALL_PAYLOAD_BYTES} and pg_column_compression(payload) is null
          then payload end as "smallPayload"
      from packet where id = any(${idList(ids)}) and payload is not null`),
    payloadOrderer(db, ids),
  ]);
  for (const row of rows) row.smallPayload &&= inColumnOrder(row.id, row.smallPayload);
  const found = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => found.get(id) ?? null);
}

/** In the order of `ids`. A packet that has been deleted since it was read has no fields left. */
export async function payloadsById(db: Queryable, ids: readonly number[]): Promise<JsonObject[]> {
  const [rows, inColumnOrder] = await Promise.all([
    db.rows<Pick<PacketEntity, 'id' | 'payload'>>(sql`select id, payload from packet where id = any(${idList(ids)})`),
    payloadOrderer(db, ids),
  ]);
  const found = new Map(rows.map(({ id, payload }) => [id, payload]));
  return ids.map((id) => inColumnOrder(id, found.get(id) ?? {}));
}

/** jsonb forgets the order of keys, and the columns of these packets' processors remember it. */
async function payloadOrderer(db: Queryable, ids: readonly number[]) {
  const processors = await db.rows<{ id: number; columns: string[] }>(sql`
    select id, to_json(columns) as columns from processor where id = any(${idList([...new Set(ids.map(processorIdOf))])})`);
  const columnsOf = new Map(processors.map(({ id, columns }) => [id, columns]));
  return (id: number, payload: JsonObject): JsonObject => {
    const places: JsonObject = {};
    for (const column of columnsOf.get(processorIdOf(id)) ?? []) if (Object.hasOwn(payload, column)) places[column] = 0;
    // Unlike an assignment, a spread also copies a field named __proto__.
    return { ...places, ...payload };
  };
}

/** Each packet's value for each reference; null where it has none. */
export async function valuesOf(db: Queryable, view: PacketView, references: string[]): Promise<Map<number, Json[]>> {
  const rows = await db.rows<{ id: number; values: Json[] }>(
    view.select((reader) => sql`p.id, ${reader.values(references)} as "values"`),
  );
  return new Map(rows.map(({ id, values }) => [id, values]));
}
