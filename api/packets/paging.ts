import { z } from 'zod';
import { UserError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { SortKey } from './sort-key';

export interface PageArgs {
  first?: number | null;
  after?: string | null;
  last?: number | null;
  before?: string | null;
}

/** A page's place in a list. It holds the sort value and the id, so that packets that come or go shift nothing. */
export interface PageRequest {
  size: number;
  backward: boolean;
  cursor?: SortKey;
}

/** What lies past a cursor, in the direction of travel. */
export interface Walk {
  /** At most a page of them, nearest first. */
  keys: SortKey[];
  more: boolean;
  /** How many there are, `keys` included. It may take a scan. */
  remaining(): Promise<number> | number;
}

export interface Page {
  /** In the list's order. */
  entries: { id: number; cursor: string }[];
  totalCount: number;
  offset(): Promise<number>;
  hasPrevious(): Promise<boolean>;
  hasNext(): Promise<boolean>;
}

const Cursor = z.tuple([
  z.string(),
  z.int().nonnegative(),
  z
    .string()
    .regex(/^-?\d{1,2000}(\.\d{1,2000})?$/)
    .nullable(),
  z
    .string()
    .refine((text) => !text.includes('\0'))
    .nullable(),
]);

export function pageSizeOf(asked: number | null | undefined, usual: number = LIMITS.defaultPageSize): number {
  const size = asked ?? usual;
  if (size < 0 || size > LIMITS.pageSize) {
    throw new UserError('BAD_PAGE_SIZE', `A page holds from 0 to ${LIMITS.pageSize} items, not ${size}.`);
  }
  return size;
}

/** `list` names the list and its order; a cursor of another is refused. */
export function pageRequestOf({ first, after, last, before }: PageArgs, list: string): PageRequest {
  const backward = last != null || before != null;
  if ((backward && after != null) || (first != null && last != null)) {
    throw new UserError('BAD_PAGE', 'Page forwards with "first" and "after", or backwards with "last" and "before".');
  }
  const cursor = after ?? before;
  return { size: pageSizeOf(first ?? last), backward, cursor: cursor == null ? undefined : keyOf(cursor, list) };
}

function keyOf(cursor: string, list: string): SortKey {
  try {
    const [named, id, number, text] = Cursor.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
    if (named === list) return { id, number, text };
  } catch {
    // Refused below.
  }
  throw new UserError('BAD_CURSOR', 'This cursor is not from this list in this order. Start from the first page.');
}

export function pageOf(walk: Walk, { backward, cursor }: PageRequest, list: string, totalCount: number): Page {
  const entries = (backward ? walk.keys.toReversed() : walk.keys).map(({ id, number = null, text = null }) => ({
    id,
    cursor: Buffer.from(JSON.stringify([list, id, number, text])).toString('base64url'),
  }));
  let counted: Promise<number> | number | undefined;
  const remaining = async () => (cursor ? (counted ??= walk.remaining()) : totalCount);
  const anyBehind = async () => (await remaining()) < totalCount;
  const anyAhead = () => Promise.resolve(walk.more);
  return {
    entries,
    totalCount,
    offset: async () => Math.max(0, backward ? (await remaining()) - entries.length : totalCount - (await remaining())),
    hasPrevious: backward ? anyAhead : anyBehind,
    hasNext: backward ? anyBehind : anyAhead,
  };
}
