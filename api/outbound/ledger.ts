import sql from 'sql-template-tag';
import { oneRow, type Queryable } from '../db/database';
import { idList } from '../db/ids';
import type { TokenUsage } from './caller';

export interface StepKey {
  runId: number;
  processorId: number;
}

/** One call, however many attempts it took. */
export interface Charge extends TokenUsage {
  packetId: number;
  requestKey: string;
  attempts: number;
  /** Of the last attempt; null where no answer came. */
  status: number | null;
  cached: boolean;
  failed: boolean;
  cost: number;
}

export interface LedgerEntry extends Omit<Charge, 'requestKey'>, StepKey {
  id: number;
  createdAt: Date;
}

/** An id alone would not do, as PostgreSQL may give it out again after a crash. */
export interface Receipt {
  id: number;
  at: string;
}

export interface Spending extends TokenUsage {
  calls: number;
  cachedCalls: number;
  cost: number;
}

export const NOTHING_SPENT: Spending = { calls: 0, cachedCalls: 0, tokensIn: 0, tokensOut: 0, cost: 0 };

const ENTRY = sql`
  id, packet_id as "packetId", processor_id as "processorId", run_id as "runId", created_at as "createdAt", attempts,
  status, tokens_in as "tokensIn", tokens_out as "tokensOut", cached, failed, cost::float8`;

const TOTALS = sql`
  coalesce(sum(calls), 0)::float8 as calls, coalesce(sum(cached_calls), 0)::float8 as "cachedCalls",
  coalesce(sum(tokens_in), 0)::float8 as "tokensIn", coalesce(sum(tokens_out), 0)::float8 as "tokensOut",
  coalesce(sum(cost), 0)::float8 as cost`;

/** Adds the charges to the ledger and to the step's totals, and gives a receipt for them. */
export function enterCharges(tx: Queryable, { runId, processorId }: StepKey, charges: Charge[]): Promise<Receipt> {
  return oneRow<Receipt>(
    tx,
    sql`
      with entered as (
        insert into ledger (
          run_id, processor_id, packet_id, request_key, attempts, status, tokens_in, tokens_out, cached, failed, cost)
        select ${runId}, ${processorId}, c.* from json_to_recordset(${JSON.stringify(charges)}) c(
          "packetId" bigint, "requestKey" uuid, attempts int, status int, "tokensIn" int, "tokensOut" int,
          cached bool, failed bool, cost float8)
        returning *
      ), totalled as (
        insert into spending as s
        select ${runId}, ${processorId}, count(*) filter (where not cached), count(*) filter (where cached),
          sum(tokens_in), sum(tokens_out), sum(cost) from entered
        on conflict (run_id, processor_id) do update set
          calls = s.calls + excluded.calls, cached_calls = s.cached_calls + excluded.cached_calls,
          tokens_in = s.tokens_in + excluded.tokens_in, tokens_out = s.tokens_out + excluded.tokens_out,
          cost = s.cost + excluded.cost
      )
      select max(id) as id, now()::text as at from entered`,
  );
}

/** Whether the transaction that got this receipt committed. */
export async function isEntered(db: Queryable, runId: number, { id, at }: Receipt): Promise<boolean> {
  return (
    (await db.rows(sql`select from ledger where run_id = ${runId} and id = ${id} and created_at = ${at}`)).length > 0
  );
}

export async function hasFailedWith(db: Queryable, step: StepKey, packetId: number, status: number | null) {
  const found = await db.rows(sql`
    select from ledger where packet_id = ${packetId} and run_id + 0 = ${step.runId} -- by the packet's index
      and processor_id = ${step.processorId} and failed and status is not distinct from ${status}::int`);
  return found.length > 0;
}

export function spendingOfRuns(db: Queryable, runIds: readonly number[]): Promise<Spending[]> {
  return db.rows(sql`
    select ${TOTALS} from unnest(${idList(runIds)}) with ordinality wanted(run_id, position)
    left join spending using (run_id) group by position order by position`);
}

export function spendingOfSteps(db: Queryable, steps: readonly StepKey[]): Promise<Spending[]> {
  return db.rows(sql`
    select ${TOTALS}
    from unnest(${idList(steps.map(({ runId }) => runId))}, ${idList(steps.map(({ processorId }) => processorId))})
      with ordinality wanted(run_id, processor_id, position)
    left join spending using (run_id, processor_id) group by position order by position`);
}

/** Oldest first. */
export function entriesOfRun(db: Queryable, runId: number, afterId: number, limit: number): Promise<LedgerEntry[]> {
  return db.rows(
    sql`select ${ENTRY} from ledger where run_id = ${runId} and id > ${afterId} order by id limit ${limit}`,
  );
}

export async function entriesOfPackets(db: Queryable, packetIds: readonly number[]): Promise<LedgerEntry[][]> {
  const found = new Map(packetIds.map((id) => [id, [] as LedgerEntry[]]));
  const entries = await db.rows<LedgerEntry>(
    sql`select ${ENTRY} from ledger where packet_id = any(${idList(packetIds)}) order by id`,
  );
  for (const entry of entries) found.get(entry.packetId)?.push(entry);
  return packetIds.map((id) => found.get(id) ?? []);
}

export async function pruneLedger(db: Queryable): Promise<void> {
  await db.rows(sql`
    with gone as (delete from spending s where not exists (select from run where id = s.run_id) returning run_id)
    delete from ledger where run_id = any(array(select run_id from gone))`);
}
