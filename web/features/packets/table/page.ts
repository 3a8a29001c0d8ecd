import type { Status } from '../view';

export interface Row {
  id: string;
  cursor: string;
  status: Status;
  error: string | null;
  stale: boolean;
  payload: Record<string, unknown>;
  /** Values of the ancestors' columns, by reference. */
  inherited: Record<string, unknown>;
}

/** Consecutive rows of a view, as the server read them. */
export interface Slice {
  rows: Row[];
  offset: number;
  hasPrevious: boolean;
  hasNext: boolean;
}

export interface Page extends Slice {
  /** How many rows it may grow to. */
  capacity: number;
  /** Where it ends. This outlives the deletion of its last row. */
  endCursor: string | null;
}

export interface Changes {
  packets: readonly Pick<Row, 'id' | 'status' | 'error' | 'stale'>[];
  deletedIds: readonly string[];
}

export function pageOf(slice: Slice, capacity: number): Page {
  return { ...slice, capacity, endCursor: slice.rows.at(-1)?.cursor ?? null };
}

/** A row keeps its place even when it no longer fits the view, and an untouched row keeps its identity. */
export function withChanges(page: Page, { packets, deletedIds }: Changes): Page {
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
  return { ...page, rows };
}

/** Fills the page's room with the rows that follow it. Nothing is put between the rows being read. */
export function withFollowing(page: Page, following: Slice): Page {
  if (page.rows.length === 0)
    return { ...page, ...following, endCursor: following.rows.at(-1)?.cursor ?? page.endCursor };
  return {
    ...page,
    rows: [...page.rows, ...following.rows],
    hasNext: following.hasNext,
    endCursor: following.rows.at(-1)?.cursor ?? page.endCursor,
  };
}
