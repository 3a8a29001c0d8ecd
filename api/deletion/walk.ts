import sql, { type Sql } from 'sql-template-tag';
import { oneRow, type Queryable } from '../db/database';
import { madeBy } from '../db/ids';
import { packetsBy } from '../store/spans';

/** Packet ids, split by whether the packet is still there or only its tombstone. */
export interface Found {
  live: number[];
  deleted: number[];
}

export const allOf = ({ live, deleted }: Found): number[] => live.concat(deleted);

export const merged = (...parts: Found[]): Found => ({
  live: ([] as number[]).concat(...parts.map(({ live }) => live)),
  deleted: ([] as number[]).concat(...parts.map(({ deleted }) => deleted)),
});

function find(db: Queryable, packets: Sql): Promise<Found> {
  return oneRow<Found>(
    db,
    sql`select coalesce(array_agg(p.id) filter (where p.payload is not null), '{}') as live,
      coalesce(array_agg(p.id) filter (where p.payload is null), '{}') as deleted from ${packets}`,
  );
}

export function packetsOf(db: Queryable, processorId: number): Promise<Found> {
  return find(db, sql`packet p where ${madeBy('p.id', processorId)}`);
}

/** `condition` reads the child `p`. */
export function childrenOf(db: Queryable, parentIds: readonly number[], condition = sql`true`): Promise<Found> {
  return find(db, sql`${packetsBy('parent_id', parentIds)} where ${condition}`);
}

/** It follows the packets and not the graph, which may have been rewired since, and it crosses tombstones. */
export async function descendantsOf(db: Queryable, ids: readonly number[]): Promise<Found> {
  const generations: Found[] = [];
  while (ids.length > 0) {
    const children = await childrenOf(db, ids);
    generations.push(children);
    ids = allOf(children);
  }
  return merged(...generations);
}
