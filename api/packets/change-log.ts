import sql from 'sql-template-tag';
import { UserError } from '../core/errors';
import type { Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';

const PACKETS_PER_MESSAGE = 500;
const EVENTS_PER_READ = 100;

/** All events up to `event` have been delivered, and of the next one the packets below `fromId`. */
export interface LogPosition {
  event: number;
  fromId: number;
}

/** The events that follow a position. */
export interface LogStretch {
  /** Set if the reader must query afresh, and go on after this event. */
  resetAt?: number;
  /** For each event: pairs of first and last packet id, ascending. */
  events: number[][];
}

export interface LogStep {
  position: LogPosition;
  ids: number[];
  reset: boolean;
}

export const cursorAt = (processorId: number, { event, fromId }: LogPosition): string =>
  `${processorId}.${event}.${fromId}`;

/** A cursor that serves each of these processors, from the moment that they were loaded. */
export function cursorOfNow(processors: ProcessorEntity[]): string {
  return processors.map(({ id, lastEvent }) => cursorAt(id, { event: lastEvent, fromId: 0 })).join('_');
}

export function positionOf(cursor: string, processorId: number): LogPosition {
  const [, event, fromId] = new RegExp(`(?:^|_)${processorId}\\.(\\d{1,15})\\.(\\d{1,16})(?:_|$)`).exec(cursor) ?? [];
  if (event === undefined) throw new UserError('BAD_CURSOR', "This cursor is not from this processor's changes.");
  return { event: Number(event), fromId: Number(fromId) };
}

/** The number of the processor's latest event; undefined if there is no such processor. */
export async function headOf(db: Queryable, processorId: number): Promise<number | undefined> {
  const [row] = await db.rows<{ head: number }>(
    sql`select last_event as head from processor where id = ${processorId}`,
  );
  return row?.head;
}

/** Reads some of the events after `after`, and none past `head`. */
export async function readLog(db: Queryable, processorId: number, after: number, head: number): Promise<LogStretch> {
  if (after >= head) return { events: [], resetAt: after > head ? head : undefined };
  const unread = sql`packet_event where processor_id = ${processorId} and number > ${after} and number <= ${head}`;
  const rows = await db.rows<{ number: number; ranges: number[]; lastReset: number | null }>(sql`
    select number, ranges, (select max(number) from ${unread} and reset) as "lastReset"
    from ${unread} order by number limit ${EVENTS_PER_READ}`);
  // Old events have been pruned.
  if (rows[0]?.number !== after + 1) return { events: [], resetAt: head };
  const gap = rows.findIndex(({ number }, index) => number !== after + 1 + index);
  const events = rows.slice(0, gap < 0 ? undefined : gap).map(({ ranges }) => ranges);
  return { events, resetAt: rows[0].lastReset ?? undefined };
}

/** One message's worth of changed packets. `only` must be ascending. */
export function stepThrough({ events, resetAt }: LogStretch, start: LogPosition, only?: readonly number[]): LogStep {
  if (resetAt !== undefined) return { position: { event: resetAt, fromId: 0 }, ids: [], reset: true };
  const ids = new Set<number>();
  let { event, fromId } = start;
  for (const ranges of events) {
    for (const id of idsIn(ranges, fromId, only)) {
      if (ids.size === PACKETS_PER_MESSAGE) return { position: { event, fromId: id }, ids: [...ids], reset: false };
      ids.add(id);
    }
    event++;
    fromId = 0;
  }
  return { position: { event, fromId }, ids: [...ids], reset: false };
}

function* idsIn(ranges: number[], fromId: number, only?: readonly number[]): Generator<number> {
  let next = 0;
  for (let index = 0; index < ranges.length && next !== only?.length; index += 2) {
    const first = Math.max(ranges[index] ?? 0, fromId);
    const last = ranges[index + 1] ?? 0;
    if (!only) for (let id = first; id <= last; id++) yield id;
    else for (let id = only[next]; id !== undefined && id <= last; id = only[++next]) if (id >= first) yield id;
  }
}
