export const STATUSES = ['CREATED', 'PROCESSED', 'FILTERED', 'ERROR'] as const;
export type Status = (typeof STATUSES)[number];

export const PAGE_SIZES = [25, 50, 100, 250, 500, 1000];
const DEFAULT_PAGE_SIZE = 50;

/** Which packets the table shows. Empty text and false mean "any". */
export interface Narrowing {
  status: Status | null;
  search: string;
  filter: string;
  run: string;
  errorCause: string;
  stale: boolean;
}

export interface Order {
  field: string;
  direction: 'ASC' | 'DESC';
}

/** Where the page lies. With none of these, it is the first. */
export interface Position {
  after?: string;
  before?: string;
  /** That many rows from the end. */
  last?: number;
}

export interface View extends Narrowing {
  order: Order | null;
  size: number;
  position: Position;
}

export const FIRST_PAGE = { after: null, before: null, last: null };
export const NO_NARROWING = { status: null, search: null, filter: null, run: null, errorCause: null, stale: null };

export function readView(params: URLSearchParams): View {
  const text = (name: string) => params.get(name) ?? '';
  const size = PAGE_SIZES.find((choice) => String(choice) === text('size')) ?? DEFAULT_PAGE_SIZE;
  return {
    status: STATUSES.find((status) => status === text('status')) ?? null,
    search: text('search'),
    filter: text('filter'),
    run: text('run'),
    errorCause: text('errorCause'),
    stale: params.has('stale'),
    order: text('sort') ? { field: text('sort'), direction: text('dir') === 'desc' ? 'DESC' : 'ASC' } : null,
    size,
    position: readPosition(params, size),
  };
}

function readPosition(params: URLSearchParams, size: number): Position {
  const [after, before] = [params.get('after'), params.get('before')];
  const last = Math.trunc(Number(params.get('last')));
  if (after) return { after };
  if (before) return { before };
  return last > 0 ? { last: Math.min(last, size) } : {};
}

/** The view as the API's PacketWhere. */
export function whereOf({ status, search, filter, run, errorCause, stale }: Narrowing) {
  return {
    status: status ? [status] : undefined,
    search: search.trim() || undefined,
    filter: filter.trim() || undefined,
    runId: run || undefined,
    errorCause: errorCause || undefined,
    stale: stale || undefined,
  };
}

/** Whether more than the status narrows the view, so that the processor's counts do not tell its size. */
export function isSearched(view: Narrowing): boolean {
  return Object.values(whereOf({ ...view, status: null })).some(Boolean);
}

export const hasReasons = ({ status, errorCause }: Narrowing) =>
  status === 'ERROR' || status === 'FILTERED' || errorCause !== '';

export function countOf(counts: Record<Lowercase<Status> | 'total', number>, status: Status | null): number {
  return counts[(status?.toLowerCase() ?? 'total') as keyof typeof counts];
}
