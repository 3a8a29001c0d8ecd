import sql from 'sql-template-tag';
import type { Json, JsonObject } from '../core/json';
import type { Queryable } from '../db/database';
import type { PacketEntity } from '../db/entities/packet.entity';
import { idList } from '../db/ids';
import type { PacketView } from './view';

/** A packet that has not been deleted. */
export type LivePacket = PacketEntity & { payload: JsonObject };

/** In the order of `ids`; null for one that is unknown or deleted. */
export async function packetsById(db: Queryable, ids: readonly number[]): Promise<(LivePacket | null)[]> {
  if (ids.length === 0) return [];
  const rows = await db.rows<LivePacket>(sql`
    select id, parent_id as "parentId", created_at as "createdAt", run_id as "runId",
      settings_version as "settingsVersion", path, payload
    from packet where id = any(${idList(ids)}) and payload is not null`);
  const found = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => found.get(id) ?? null);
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
