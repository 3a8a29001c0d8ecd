import { setTimeout as sleep } from 'node:timers/promises';
import sql from 'sql-template-tag';
import { duration, medianOf, report, timed, type Bench } from './harness';

const ROUNDS = 9;
const QUIET_LOOKS = 5;

export interface View {
  where?: object;
  orderBy?: { field: string; direction?: 'DESC' };
  last?: number;
  after?: string;
}

interface Page {
  totalCount: number;
  pageInfo: { endCursor: string };
}

/** All that a data page shows: rows, counts and the place among them. */
export async function page(bench: Bench, id: string | undefined, view: View = {}): Promise<Page> {
  const { packets } = await bench.ask<{ packets: Page }>(
    `query ($id: ID!, $where: PacketWhere, $orderBy: PacketOrder, $last: Int, $after: String) {
      processor(id: $id) {
        columns { name } counts { total created processed error filtered }
        packets(where: $where, orderBy: $orderBy, last: $last, after: $after) {
          nodes { id status error payload } totalCount offset changesCursor
          pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } } }`,
    { id, ...view },
  );
  return packets;
}

export async function usualTime(work: () => Promise<unknown>): Promise<string> {
  return duration(await medianOf(ROUNDS, () => timed(work)));
}

/** Waits until the server has ended its background builds. */
export async function quiet({ db }: Bench): Promise<void> {
  for (let looks = 0; looks < QUIET_LOOKS; await sleep(50)) {
    const busy = await db.rows(sql`select from pg_stat_activity
      where backend_type = 'client backend' and state <> 'idle' and pid <> pg_backend_pid()`);
    looks = busy.length > 0 ? 0 : looks + 1;
  }
}

/** A view's first page, and then the following ones once what is built for it in the background is there. */
export async function reportView(bench: Bench, what: string, id: string | undefined, view: View): Promise<void> {
  let after: string | undefined;
  const next = async () => (after = (await page(bench, id, { ...view, after })).pageInfo.endCursor);
  const first = await timed(next);
  await quiet(bench);
  report(what, `${duration(first)} the first time`, `${await usualTime(next)} a page after it`);
}

/** A search before the table's search text is built, and searches for other texts after that. */
export async function reportSearch(bench: Bench, what: string, id: string | undefined): Promise<void> {
  const search = (text: string) => timed(() => page(bench, id, { where: { search: text } }));
  const first = await search('гранит орбита');
  const build = await timed(() => quiet(bench));
  const later = await medianOf(ROUNDS, (round) => search(`Вектор Сфера ${round + 1}`));
  report(what, `${duration(first)} the first time`, `${duration(later)} after a build of ${duration(build)}`);
}
