import type { Payload } from '../values';
import type { Status } from '../view';

export interface Row {
  id: string;
  cursor: string;
  status: Status;
  error: string | null;
  stale: boolean;
  payload: Payload;
  /** Values of the ancestors' columns and the reason, by reference. */
  inherited: Payload;
}

/** Consecutive rows of a view, as the server read them. */
export interface Slice {
  rows: Row[];
  offset: number;
  hasPrevious: boolean;
  hasNext: boolean;
  /** The rows' changes are to be followed from here. */
  changesCursor: string;
  /** The processor's revision when the read began. */
  revisionSeen: string;
}

export interface Page extends Slice {
  /** How many rows it may grow to. */
  capacity: number;
  /** Where it ends. This outlives the deletion of its last row. */
  endCursor?: string;
  /** How often rows were appended; each time, other ids must be watched. */
  fills: number;
}

export interface Changes {
  cursor: string;
  packets: readonly Pick<Row, 'id' | 'status' | 'error' | 'stale'>[];
  deletedIds: readonly string[];
}

export function pageOf(slice: Slice, capacity: number): Page {
  return { ...slice, capacity, endCursor: slice.rows.at(-1)?.cursor, fills: 0 };
}

/** A row keeps its place even when it no longer fits the view, and an untouched row keeps its identity. */
export function withChanges(page: Page, { cursor, packets, deletedIds }: Changes): Page {
  const deleted = new Set(deletedIds);
  const changed = new Map(packets.map((packet) => [packet.id, packet]));
  const rows = page.rows
    .filter(({ id }) => !deleted.has(id))
    .map((row) => {
      const { status, error, stale } = changed.get(row.id) ?? row;
      return status === row.status && error === row.error && stale === row.stale
        ? row
        : { ...row, status, error, stale };
    });
  return { ...page, rows, changesCursor: cursor };
}

/** Fills the page's room with the rows that follow it. Nothing is put between the rows being read. */
export function withFollowing(page: Page, following: Slice): Page {
  const { rows, hasNext, revisionSeen, changesCursor } = following;
  const end = rows.at(-1);
  if (!end) return { ...page, hasNext, revisionSeen };
  const base = page.rows.length === 0 ? { ...page, ...following } : page;
  return {
    ...base,
    rows: [...page.rows, ...rows],
    hasNext,
    revisionSeen,
    changesCursor,
    endCursor: end.cursor,
    fills: page.fills + 1,
  };
}
