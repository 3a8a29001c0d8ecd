import sql, { empty, type Sql } from 'sql-template-tag';
import type { Queryable } from '../db/database';
import { idList, madeBy } from '../db/ids';
import { pageOf, pageRequestOf, type Page, type PageArgs } from './paging';
import { boundedRows } from './scan';

/** Children, or descendants at any depth, perhaps only those that one processor made. */
export type Offspring = { depth: 'children' } | { depth: 'any'; processorId?: number };

interface Found {
  root: number;
  total: number;
  remaining: number;
  ids: number[] | null;
}

const LIST = 'offspring';

/** A page for each of these packets, in one statement. They are ordered by processor, then oldest first. */
export async function offspringPages(
  db: Queryable,
  packetIds: readonly number[],
  offspring: Offspring,
  args: PageArgs,
): Promise<Page[]> {
  const request = pageRequestOf(args, LIST);
  const isPast = sql`id > ${request.cursor?.id ?? 0}`;
  const rows = await boundedRows<Found>(
    db,
    sql`select root, count(*) as total, count(*) filter (where ${isPast}) as remaining,
        (array_agg(id order by id) filter (where ${isPast}))[:${request.size}::int] as ids
      from (${undeletedBelow(packetIds, offspring)}) below group by root`,
  );
  const byRoot = new Map(rows.map((row) => [row.root, row]));
  return packetIds.map((packetId) => {
    const { total = 0, remaining = 0, ids } = byRoot.get(packetId) ?? {};
    const keys = (ids ?? []).map((id) => ({ id }));
    return pageOf({ keys, more: remaining > keys.length, remaining: () => remaining }, request, LIST, total);
  });
}

function undeletedBelow(packetIds: readonly number[], offspring: Offspring): Sql {
  const children = sql`
    select parent_id as root, id, payload is not null as undeleted from packet where parent_id = any(${idList(packetIds)})`;
  if (offspring.depth === 'children') return sql`${children} and payload is not null`;
  const wanted = offspring.processorId === undefined ? undefined : madeBy('below.id', offspring.processorId);
  // The walk crosses deleted packets, and stops at the wanted processor.
  return sql`
    with recursive below as (
      ${children}
      union all
      select below.root, child.* from below,
        lateral (select id, payload is not null from packet where parent_id = below.id offset 0) child
      ${wanted ? sql`where not ${wanted}` : empty}
    ) select root, id from below where undeleted ${wanted ? sql`and ${wanted}` : empty}`;
}
