import sql from 'sql-template-tag';
import { oneRow, type Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { listConnections } from '../outbound/connections';
import { priceOf } from '../outbound/destination';
import { isSearch, kindNamed } from '../processors/registry';

const RECENT_RUNS = 20;
const RECENT_CALLS = 5000;

/** What a step does on average. NaN stands for unknown, and so does anything that is worked out from it. */
export interface Rates {
  /** The share of inputs that pass its filter. */
  passing: number;
  /** The share of those that pass `when` too. */
  calling: number;
  /** For each input that passes the filter. */
  outputs: number;
  /** For each input that passes `when`. */
  calls: number;
  tokens: number;
  cost: number;
}

export async function ratesOf(db: Queryable, processor: ProcessorEntity): Promise<Rates> {
  const kind = kindNamed(processor.kind);
  const past = await oneRow<Record<'handled' | 'filtered' | 'created' | 'requests', number>>(
    db,
    sql`select coalesce(sum(processed + error), 0) as handled, coalesce(sum(filtered), 0) as filtered,
        coalesce(sum(created), 0) as created, coalesce(sum(calls + cached_calls), 0) as requests
      from (
        select * from run_step where processor_id = ${processor.id} and processed + filtered + error > 0
        order by id desc limit ${RECENT_RUNS}
      ) step left join spending using (run_id, processor_id)`,
  );
  const taken = past.handled + past.filtered;
  // Without a filter, the filtered inputs are duplicates: they passed, and gave nothing.
  const passed = processor.filter ? past.handled : taken;
  const oneForOne = !isSearch(processor) && processor.kind !== 'dedupe';
  const flow = {
    passing: processor.filter ? passed / taken : 1,
    outputs: passed === 0 && oneForOne ? 1 : past.created / passed,
  };
  if (kind.type !== 'call') return { ...flow, calling: 0, calls: 0, tokens: 0, cost: 0 };

  const price = await pricePerInput(db, processor);
  return { ...flow, ...price, calling: processor.when ? Math.min(past.requests / price.calls / passed, 1) : 1 };
}

/** From its latest real calls, at today's prices. New inputs are not expected to be in the cache. */
async function pricePerInput(db: Queryable, { id, config }: ProcessorEntity) {
  const { inputs, calls, tokensIn, tokensOut } = await oneRow<
    Record<'inputs' | 'calls' | 'tokensIn' | 'tokensOut', number>
  >(
    db,
    sql`select count(distinct (run_id, packet_id)) as inputs, count(*) as calls,
        coalesce(avg(tokens_in), 0)::float8 as "tokensIn", coalesce(avg(tokens_out), 0)::float8 as "tokensOut"
      from (
        select l.* from (
          select run_id from run_step join spending using (run_id, processor_id)
          where processor_id = ${id} and calls > 0 order by run_id desc
        ) step cross join lateral (
          select * from ledger where run_id = step.run_id and processor_id = ${id} and not cached offset 0
        ) l limit ${RECENT_CALLS}
      ) recent`,
  );
  const connection = (await listConnections(db)).find(
    ({ name }) => 'connection' in config && name === config.connection,
  );
  const callsPerInput = calls / inputs;
  return {
    calls: callsPerInput,
    tokens: callsPerInput * (tokensIn + tokensOut),
    cost: callsPerInput * priceOf(connection, { tokensIn, tokensOut }),
  };
}
