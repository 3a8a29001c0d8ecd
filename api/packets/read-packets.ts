import sql from 'sql-template-tag';
import type { Json, JsonObject } from '../core/json';
import type { Queryable } from '../db/database';
import type { PacketEntity } from '../db/entities/packet.entity';
import { idList } from '../db/ids';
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
  const rows = await db.rows<LivePacket>(sql`
    select id, parent_id as "parentId", created_at as "createdAt", run_id as "runId", path,
      case when pg_column_size(payload) <= ${SMALL_PAYLOAD_BYTES} and pg_column_compression(payload) is null
        then payload end as "smallPayload"
    from packet where id = any(${idList(ids)}) and payload is not null`);
  const found = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => found.get(id) ?? null);
}

/** In the order of `ids`. A packet that has been deleted since it was read has no fields left. */
export async function payloadsById(db: Queryable, ids: readonly number[]): Promise<JsonObject[]> {
  const rows = await db.rows<Pick<PacketEntity, 'id' | 'payload'>>(
    sql`select id, payload from packet where id = any(${idList(ids)})`,
  );
  const found = new Map(rows.map(({ id, payload }) => [id, payload]));
  return ids.map((id) => found.get(id) ?? {});
}

/** jsonb forgets the order of keys, and the processor's columns remember it. */
export function inColumnOrder(payload: JsonObject, columns: readonly string[]): JsonObject {
  const places: JsonObject = {};
  for (const column of columns) if (Object.hasOwn(payload, column)) places[column] = 0;
  // Unlike an assignment, a spread also copies a field named __proto__.
  return { ...places, ...payload };
}

/** Each packet's value for each reference; null where it has none. */
export async function valuesOf(db: Queryable, view: PacketView, references: string[]): Promise<Map<number, Json[]>> {
  const rows = await db.rows<{ id: number; values: Json[] }>(
    view.select((reader) => sql`p.id, ${reader.values(references)} as "values"`),
  );
  return new Map(rows.map(({ id, values }) => [id, values]));
}
