import sql, { join } from 'sql-template-tag';
import { toStorableJson } from '../core/json';
import type { Tx } from '../db/database';
import { CHUNK_SIZE, chunkIdOf, chunkOf, idList, processorIdOf } from '../db/ids';
import { CHANNEL } from '../db/notifications';
import { Chunk, STATUSES, type ChunkRow, type StatusCounts } from './chunk';

/** Packet rows that this transaction inserted, from the id that `lockForAppend` gave. */
export interface Appended {
  firstId: number;
  count: number;
  /** Payload fields that they may add to the processor's columns, in order. */
  columns: string[];
}

export interface Marks {
  consumerId: number;
  packetIds: readonly number[];
  /** One outcome letter for each packet, or one for them all. */
  letters: string;
}

/** A change to all of a consumer's outcomes on these sources. */
export interface Rewrite {
  consumerId: number;
  sourceIds: readonly number[];
  /** The new letter for each old one. Without it, the outcomes are forgotten. */
  replacements?: Record<string, string>;
}

export interface Changes {
  appended?: Appended;
  marks?: Marks[];
  rewrites?: Rewrite[];
  /** Packets whose payload this transaction erased. */
  deletedIds?: readonly number[];
  /** Processors whose columns go, and whose watchers must query afresh. */
  clearedIds?: readonly number[];
}

interface Tally extends StatusCounts {
  id: number;
  added: number;
  columns: string[];
  /** Pairs of first and last packet id. */
  ranges: number[];
  reset: boolean;
}

/**
 * The one way that statuses, counts, columns and change events are written. Call it once, last in the transaction:
 * it locks chunks and then processors, each by id, and those rows are hot.
 */
export async function writeChanges(tx: Tx, changes: Changes): Promise<void> {
  const chunks = await lockChunks(tx, changes);
  apply(chunks, changes);

  const tallies = new Map<number, Tally>();
  const tallyOf = (id: number): Tally => {
    const counts = { created: 0, processed: 0, error: 0, filtered: 0 };
    const tally = tallies.get(id) ?? { id, ...counts, added: 0, columns: [], ranges: [], reset: false };
    tallies.set(id, tally);
    return tally;
  };
  const rows = [...chunks.values()].map((chunk) => {
    const row = chunk.settle();
    const tally = tallyOf(processorIdOf(row.id * CHUNK_SIZE));
    for (const status of STATUSES) tally[status] += row[status] - chunk.before[status];
    tally.added += row.statuses.length - chunk.before.statuses.length;
    addRanges(tally.ranges, row.id * CHUNK_SIZE, chunk.touched);
    return row;
  });
  if (changes.appended?.count) tallyOf(processorIdOf(changes.appended.firstId)).columns = changes.appended.columns;
  for (const id of changes.clearedIds ?? []) Object.assign(tallyOf(id), { reset: true, ranges: [] });
  if (tallies.size > 0) await save(tx, rows, [...tallies.values()]);
}

function addRanges(ranges: number[], firstId: number, touched: Uint8Array): void {
  for (let start = touched.indexOf(1), end; start >= 0; start = touched.indexOf(1, end)) {
    end = touched.indexOf(0, start);
    if (end < 0) end = touched.length;
    if (ranges.at(-1) === firstId + start - 1) ranges[ranges.length - 1] = firstId + end - 1;
    else ranges.push(firstId + start, firstId + end - 1);
  }
}

async function lockChunks(tx: Tx, { appended, marks = [], rewrites = [], deletedIds = [] }: Changes) {
  const ids = new Set<number>();
  if (appended?.count) ids.add(chunkIdOf(appended.firstId));
  for (const packetIds of [deletedIds, ...marks.map((mark) => mark.packetIds)]) {
    for (const id of packetIds) ids.add(chunkIdOf(id));
  }
  const wanted = [
    sql`id = any(${idList([...ids])})`,
    ...rewrites.flatMap(({ sourceIds }) => sourceIds.map((id) => chunkOf('id', id))),
  ];
  const rows = await tx.rows<ChunkRow>(sql`select * from chunk where ${join(wanted, ' or ')} order by id for update`);
  return new Map(rows.map((row) => [row.id, new Chunk(row)]));
}

function apply(chunks: Map<number, Chunk>, { appended, marks = [], rewrites = [], deletedIds = [] }: Changes): void {
  if (appended?.count) {
    const end = appended.firstId + appended.count;
    for (let id = chunkIdOf(appended.firstId); id * CHUNK_SIZE < end; id++) {
      const chunk = chunks.get(id) ?? Chunk.empty(id);
      chunks.set(id, chunk);
      chunk.growTo(Math.min(CHUNK_SIZE, end - id * CHUNK_SIZE));
    }
  }
  for (const { consumerId, sourceIds, replacements } of rewrites) {
    for (const [id, chunk] of chunks) {
      if (!sourceIds.includes(processorIdOf(id * CHUNK_SIZE))) continue;
      if (replacements) chunk.rewriteOutcomes(consumerId, replacements);
      else chunk.forgetOutcomes(consumerId);
    }
  }
  for (const { consumerId, packetIds, letters } of marks) {
    forEachIn(chunks, packetIds, (chunk, offset, index) =>
      chunk.setOutcome(consumerId, offset, letters[index] ?? letters),
    );
  }
  forEachIn(chunks, deletedIds, (chunk, offset) => chunk.delete(offset));
}

function forEachIn(
  chunks: Map<number, Chunk>,
  ids: readonly number[],
  visit: (chunk: Chunk, offset: number, index: number) => void,
): void {
  let chunk: Chunk | undefined;
  ids.forEach((id, index) => {
    const chunkId = chunkIdOf(id);
    if (chunk?.before.id !== chunkId) chunk = chunks.get(chunkId);
    if (chunk) visit(chunk, id - chunkId * CHUNK_SIZE, index);
  });
}

async function save(tx: Tx, chunks: ChunkRow[], tallies: Tally[]): Promise<void> {
  await tx.rows(sql`
    with saved as (
      insert into chunk select * from jsonb_populate_recordset(null::chunk, ${JSON.stringify(chunks)})
      on conflict (id) do update set (created, processed, error, filtered, settled, statuses, outcomes) = (
        excluded.created, excluded.processed, excluded.error, excluded.filtered,
        excluded.settled, excluded.statuses, excluded.outcomes)
    ), tally as (
      select *, reset or cardinality(ranges) > 0 as eventful from jsonb_to_recordset(${toStorableJson(tallies)}) t(
        id bigint, created int, processed int, error int, filtered int, added int, columns text[], ranges bigint[], reset bool)
    ), locked as materialized (
      select id from processor where id = any(${idList(tallies.map(({ id }) => id))}) order by id for no key update
    ), counted as (
      update processor p set
        created = p.created + t.created, processed = p.processed + t.processed,
        error = p.error + t.error, filtered = p.filtered + t.filtered,
        next_number = p.next_number + t.added, last_event = p.last_event + t.eventful::int,
        columns = case
          when t.reset then '{}'
          when t.columns <@ p.columns then p.columns
          else p.columns || array(select name from unnest(t.columns) name where name <> all(p.columns)) end
      from locked join tally t using (id) where p.id = locked.id
      returning p.id, p.funnel_id, p.last_event, t.ranges, t.reset, t.eventful
    ), logged as (
      insert into packet_event (processor_id, number, ranges, reset)
      select id, last_event, ranges, reset from counted where eventful
    )
    select pg_notify(${CHANNEL}, 'processor:' || id), pg_notify(${CHANNEL}, 'funnel:' || funnel_id) from counted`);
}
