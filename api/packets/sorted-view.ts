import sql, { type Sql } from 'sql-template-tag';
import type { Database } from '../db/database';
import { idList } from '../db/ids';
import { numberOf } from '../language/sql-values';
import type { PageRequest, Walk } from './paging';
import { boundedRows, packetNumbers, slicesOf } from './scan';
import { LARGE_TABLE, type Selection } from './selection';
import { isPast, orderOfKeys, sortKeyOf, type SortKey } from './sort-key';
import type { PacketOrder, PacketView } from './view';
import { memoryKey, ViewMemory, type StoredOrder } from './view-memory';

const KEY = { id: sql`id`, number: sql`number`, text: sql`text` };

/**
 * Pages of a sorted view. PostgreSQL always does the last sort, among candidates: all the chosen packets if they are
 * few; else the next ones in the stored order, with those that came after it was built; else each slice's best.
 */
export class SortedView {
  private readonly memory: ViewMemory;
  private readonly name: string;

  constructor(
    private readonly db: Database,
    private readonly view: PacketView,
    private readonly order: PacketOrder,
    private readonly selection: Selection,
  ) {
    this.memory = ViewMemory.of(db);
    this.name = memoryKey(view, sql`${view.reader().value(order.field)} ${order.direction ?? 'ASC'}`);
  }

  async walk(request: PageRequest): Promise<Walk> {
    const few = this.selection.ids(LARGE_TABLE);
    if (few.length < LARGE_TABLE) return this.walkAmong(few, request, () => this.countPast(among(few), request));

    const stored = this.memory.orders.get(this.name);
    const walk = (stored && (await this.walkStored(stored, request))) ?? (await this.walkSlices(request));
    if (this.selection.chosen.length - (stored?.size ?? 0) >= LARGE_TABLE) {
      this.memory.buildLater(this.name, () => this.storeOrder());
    }
    return walk;
  }

  private async walkAmong(ids: number[], request: PageRequest, remaining: Walk['remaining']): Promise<Walk> {
    const keys = await this.nearest(among(ids), request);
    return { keys: keys.slice(0, request.size), more: keys.length > request.size, remaining };
  }

  private async walkSlices(request: PageRequest): Promise<Walk> {
    const slices = this.slicesFrom(0);
    const best = await Promise.all(slices.map((slice) => this.nearest(slice, request)));
    const ids = best.flat().map(({ id }) => id);
    return this.walkAmong(ids, request, () => this.countPastIn(slices, request));
  }

  /** Undefined if the cursor's packet is not in the stored order. */
  private async walkStored({ numbers, size }: StoredOrder, request: PageRequest): Promise<Walk | undefined> {
    const { chosen, firstId } = this.selection;
    const { cursor, backward } = request;
    const at = cursor ? numbers.indexOf(cursor.id - firstId) : backward ? numbers.length : -1;
    if (cursor && at < 0) return undefined;

    const next: number[] = [];
    let remaining = 0;
    const step = backward ? -1 : 1;
    for (let index = at + step; index >= 0 && index < numbers.length; index += step) {
      const number = numbers[index] ?? 0;
      if (chosen[number] && remaining++ <= request.size) next.push(firstId + number);
    }
    const newer = this.slicesFrom(size);
    const newest = await Promise.all(newer.map((slice) => this.nearest(slice, request)));
    const ids = [...next, ...newest.flat().map(({ id }) => id)];
    const walk = await this.walkAmong(ids, request, async () => remaining + (await this.countPastIn(newer, request)));
    // A candidate may have been deleted just now, and that must not look like the end.
    return { ...walk, more: walk.more || remaining > request.size };
  }

  private async storeOrder(): Promise<void> {
    const { chosen, firstId } = this.selection;
    // During a run it would be out of date at once.
    const held = await this.db.rows(sql`
      select from run_hold h join run on run.id = h.run_id join processor on processor.id = h.processor_id
      where processor.id = ${this.view.processor.id} and run.status = 'RUNNING' and next_number > ${chosen.length}`);
    if (held.length > 0) return;
    const keys = this.keysOf(sql`p.id >= ${firstId} and p.id < ${firstId + chosen.length}`);
    const numbers = await packetNumbers(this.db, sql`${keys} order by ${orderOfKeys(KEY, this.order.direction)}`);
    this.memory.orders.set(this.name, { numbers, size: chosen.length }, { size: numbers.byteLength + 1 });
  }

  /** Conditions that together cover the chosen packets from that packet number on. */
  private slicesFrom(number: number): Sql[] {
    const { chosen, firstId } = this.selection;
    if (number >= chosen.length) return [];
    return slicesOf(firstId + number, firstId + chosen.length).map(([from, below]) => {
      const part = Buffer.from(chosen.buffer, from - firstId, below - from);
      const range = sql`p.id >= ${from} and p.id < ${below}`;
      return part.includes(0) ? sql`${range} and get_byte(${part}::bytea, (p.id - ${from})::int) = 1` : range;
    });
  }

  private nearest(packets: Sql, request: PageRequest): Promise<SortKey[]> {
    const order = orderOfKeys(KEY, this.order.direction, request.backward);
    return boundedRows(this.db, sql`${this.keysPast(packets, request)} order by ${order} limit ${request.size + 1}`);
  }

  private async countPastIn(slices: Sql[], request: PageRequest): Promise<number> {
    const counts = await Promise.all(slices.map((slice) => this.countPast(slice, request)));
    return counts.reduce((sum, count) => sum + count, 0);
  }

  private async countPast(packets: Sql, request: PageRequest): Promise<number> {
    const query = sql`select count(*) from (${this.keysPast(packets, request)}) past`;
    const [row] = await boundedRows<{ count: number }>(this.db, query);
    return row?.count ?? 0;
  }

  private keysPast(packets: Sql, { cursor, backward }: PageRequest): Sql {
    const keys = this.keysOf(packets);
    return cursor ? sql`${keys} where ${isPast(KEY, cursor, this.order.direction, backward)}` : keys;
  }

  /** Each `offset 0` keeps PostgreSQL from working a column out again wherever it is used. */
  private keysOf(packets: Sql): Sql {
    const reader = this.view.reader();
    const { json, text } = reader.read(this.order.field);
    const value = { json: sql`value`, text: sql`form` };
    return sql`
      select id, number, text from (
        select id, number, ${sortKeyOf(value, KEY.number).text} as text from (
          select *, ${numberOf(value)} as number from (
            select p.id, ${json} as value, ${text} as form from packet p ${reader.joins()}
            where ${packets} and p.payload is not null offset 0
          ) valued offset 0
        ) numbered offset 0
      ) keyed`;
  }
}

const among = (ids: number[]): Sql => sql`p.id = any(${idList(ids)})`;
