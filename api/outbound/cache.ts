import DataLoader from 'dataloader';
import sql, { Sql } from 'sql-template-tag';
import type { Queryable } from '../db/database';
import { idList } from '../db/ids';
import type { Answer } from './caller';
import { pruneLedger } from './ledger';
import { despiteOutage, wait } from './waiting';

const FLIGHT_POLL_MS = 50;
const PRUNE_BATCH = 10_000;

export interface Cached {
  answer: Answer;
  storedAt: Date;
}

export interface LookUp {
  cached?: Cached;
  /** Other workers now wait for this one to make the request, until `storeAnswers` ends the flight. */
  ownsFlight: boolean;
}

/** The end of a flight: with an answer to keep, or without. */
export interface Landing {
  key: string;
  keep?: { answer: Answer; days: number };
}

interface Wanted {
  key: string;
  oldest: Date;
}

/** One worker's reader of cached answers. The look-ups that gather during one statement share the next. */
export class AnswerCache {
  private latest: Promise<unknown> = Promise.resolve();
  private readonly loader = new DataLoader((wanted: readonly Wanted[]) => (this.latest = this.lookUpAll(wanted)), {
    cache: false,
    batchScheduleFn: (dispatch) => void Promise.allSettled([this.latest]).then(() => setImmediate(dispatch)),
  });

  constructor(
    private readonly db: Queryable,
    private readonly workerId: string,
  ) {}

  /** Waits while another worker is making this request. */
  async lookUp(key: string, oldest: Date, signal: AbortSignal): Promise<LookUp> {
    for (;;) {
      const found = await despiteOutage(() => this.loader.load({ key, oldest }), signal);
      if (found.cached || found.ownsFlight) return found;
      await wait(FLIGHT_POLL_MS, signal);
    }
  }

  private async lookUpAll(wanted: readonly Wanted[]): Promise<LookUp[]> {
    const rows = await this.db.rows<{ answer: string | null; stored_at: Date; owned: boolean }>(sql`
      select * from look_up_answers(
        ${wanted.map(({ key }) => key)}, ${wanted.map(({ oldest }) => oldest.toISOString())}, ${this.workerId})`);
    return rows.map(({ answer, stored_at: storedAt, owned }) => ({
      cached: answer === null ? undefined : { answer: JSON.parse(answer) as Answer, storedAt },
      ownsFlight: owned,
    }));
  }
}

export async function storeAnswers(tx: Queryable, workerId: string, landings: Landing[]): Promise<void> {
  if (landings.length === 0) return;
  const kept = [...new Map(landings.flatMap(({ key, keep }) => (keep ? [[key, keep] as const] : [])))];
  // One answer a line: JSON text holds no raw line break, and this spares escaping it a second time.
  const answers = kept.map(([, { answer }]) => JSON.stringify(answer)).join('\n');
  await tx.rows(sql`
    with landed as (
      delete from call_flight where key = any(${landings.map(({ key }) => key)}::uuid[]) and worker_id = ${workerId}
    )
    insert into cached_answer (key, expires_at, answer)
    select key, now() + days * interval '1 day', answer
    from unnest(
      ${kept.map(([key]) => key)}::uuid[], ${kept.map(([, { days }]) => days)}::float8[], string_to_array(${answers}, E'\\n')
    ) kept(key, days, answer) order by key
    on conflict (key) do update set stored_at = now(), expires_at = excluded.expires_at, answer = excluded.answer`);
}

/** Drops the answers to every call that was made for these inputs, given as ids or as a select of them. */
export async function purgeCachedAnswers(tx: Queryable, inputPacketIds: readonly number[] | Sql): Promise<void> {
  const ids = inputPacketIds instanceof Sql ? inputPacketIds : sql`select unnest(${idList(inputPacketIds)})`;
  await tx.rows(sql`
    delete from cached_answer where key in (
      select key from cached_answer where key in (select request_key from ledger where packet_id in (${ids}))
      order by key for update)`);
}

/** Drops expired answers, and what else calls leave behind. */
export async function pruneCache(db: Queryable): Promise<void> {
  for (let pruned = PRUNE_BATCH; pruned === PRUNE_BATCH;) {
    const rows = await db.rows(sql`
      delete from cached_answer where key = any(array(
        select key from cached_answer where expires_at < now() limit ${PRUNE_BATCH} for update skip locked))
      returning 1`);
    pruned = rows.length;
  }
  await db.rows(sql`delete from call_flight where started_at < now() - interval '30 minutes'`);
  await db.rows(sql`delete from call_progress where not write_sent and search_began_at < now() - interval '1 day'`);
  await pruneLedger(db);
}
