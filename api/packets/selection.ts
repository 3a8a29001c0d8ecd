import sql, { join, raw, type Sql } from 'sql-template-tag';
import type { Database } from '../db/database';
import { CHUNK_SIZE, chunkOf, firstIdOf } from '../db/ids';
import { STATUS, STATUSES } from '../store/chunk';
import { packetNumbers, slicesOf } from './scan';
import { buildSearchText, idsHolding, pruneSearchTexts } from './search-text';
import type { PacketView } from './view';
import { memoryKey, ViewMemory } from './view-memory';

/** Smaller tables are read quickly enough without any background build. */
export const LARGE_TABLE = 1000;

/** Which of a processor's packets are in a view. Counts, offsets and pages follow from it without another read. */
export class Selection {
  constructor(
    readonly firstId: number,
    /** A byte for each packet number: 1 if the packet is in the view. */
    readonly chosen: Uint8Array,
  ) {}

  has(id: number): boolean {
    return this.chosen[id - this.firstId] === 1;
  }

  /** How many are chosen from packet number `from` on and below `below`. */
  count(from = 0, below = this.chosen.length): number {
    const { chosen } = this;
    let count = 0;
    for (let number = from, end = Math.min(below, chosen.length); number < end; number++) count += chosen[number] ?? 0;
    return count;
  }

  /** The ids of at most `limit` chosen packets, starting at packet number `from`. */
  ids(limit: number, from = 0, backward = false): number[] {
    const ids: number[] = [];
    for (let number = from; ids.length < limit && number >= 0; number += backward ? -1 : 1) {
      number = backward ? this.chosen.lastIndexOf(1, number) : this.chosen.indexOf(1, number);
      if (number < 0) break;
      ids.push(this.firstId + number);
    }
    return ids;
  }
}

/** Covers the packets that the view's processor had when its graph was loaded. */
export async function selectionOf(db: Database, view: PacketView): Promise<Selection> {
  const chosen = await withStatus(db, view);
  if (chosen.includes(1)) {
    for (const matches of [await matchingRows(db, view), await matchingSearch(db, view)]) {
      if (matches) for (let number = 0; number < chosen.length; number++) if (!matches[number]) chosen[number] = 0;
    }
  }
  return new Selection(firstIdOf(view.processor.id), chosen);
}

/** Reads no packet, and the letters only of chunks in which some packets have such a status and some do not. */
async function withStatus(db: Database, { processor, statuses = STATUSES }: PacketView): Promise<Uint8Array> {
  const chosen = new Uint8Array(processor.nextNumber);
  const wanted = STATUSES.filter((status) => statuses.includes(status));
  const total = wanted.reduce((sum, status) => sum + processor[status], 0);
  if (total === 0 || total === chosen.length) return chosen.fill(total === 0 ? 0 : 1);

  const count = raw(wanted.join(' + '));
  const chunks = await db.rows<{ id: number; letters: string | null }>(sql`
    select id, case when ${count} < ${CHUNK_SIZE} then statuses end as letters
    from chunk where ${chunkOf('id', processor.id)} and ${count} > 0`);
  const isWanted = new Uint8Array(128);
  for (const status of wanted) isWanted[STATUS[status].charCodeAt(0)] = 1;
  for (const { id, letters } of chunks) {
    const start = id * CHUNK_SIZE - firstIdOf(processor.id);
    const part = chosen.subarray(start, start + (letters?.length ?? CHUNK_SIZE));
    if (letters === null) part.fill(1);
    else for (let offset = 0; offset < part.length; offset++) part[offset] = isWanted[letters.charCodeAt(offset)] ?? 0;
  }
  return chosen;
}

type IdsBetween = (from: number, below: number) => Sql;

function matchingRows(db: Database, view: PacketView): Promise<Uint8Array> | undefined {
  const reader = view.reader();
  const conditions = view.rowConditions(reader);
  if (conditions.length === 0) return undefined;
  const ids: IdsBetween = (from, below) => sql`
    select p.id from packet p ${reader.joins()} where p.id >= ${from} and p.id < ${below} and ${join(conditions, ' and ')}`;
  // Errors come and go, and a list of ids is quick to read again.
  const lasting = view.where.errorCause == null && !view.where.ids;
  return lasting ? remembered(db, view, ids) : scan(db, view, ids);
}

async function matchingSearch(db: Database, view: PacketView): Promise<Uint8Array | undefined> {
  const { search, processor } = view;
  if (!search) return undefined;
  const matches = await remembered(db, view, (from, below) => idsHolding(search, from, below));
  if (processor.nextNumber >= LARGE_TABLE) {
    ViewMemory.of(db).buildLater(`search ${processor.id}`, async () => {
      await buildSearchText(db, processor.id);
      await pruneSearchTexts(db);
    });
  }
  return matches;
}

/** Tries only the packets that have come since the last time. Readers of the same view wait for one scan. */
function remembered(db: Database, view: PacketView, ids: IdsBetween): Promise<Uint8Array> {
  const { matches } = ViewMemory.of(db);
  const key = memoryKey(view, ids(0, 0));
  const earlier = matches.get(key)?.catch(() => undefined);
  const extended = Promise.resolve(earlier).then((known) => scan(db, view, ids, known));
  matches.set(key, extended, { size: view.processor.nextNumber });
  return extended;
}

async function scan(db: Database, { processor }: PacketView, ids: IdsBetween, known: Uint8Array = new Uint8Array()) {
  if (known.length >= processor.nextNumber) return known;
  const matches = new Uint8Array(processor.nextNumber);
  matches.set(known);
  const first = firstIdOf(processor.id);
  const slices = slicesOf(first + known.length, first + matches.length);
  for (const numbers of await Promise.all(slices.map((slice) => packetNumbers(db, ids(...slice))))) {
    for (const number of numbers) matches[number] = 1;
  }
  return matches;
}
