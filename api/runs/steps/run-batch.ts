import sql, { empty, raw, type Sql } from 'sql-template-tag';
import { LIMITS } from '../../core/limits';
import { PAYLOAD_TOO_LARGE } from '../../core/payload';
import { oneRow } from '../../db/database';
import { idList } from '../../db/ids';
import { PacketReader } from '../../language/packet-reader';
import type { LocalPlan, Note } from '../../processors/kind';
import { OUTCOME } from '../../store/chunk';
import { packetsBy } from '../../store/spans';
import { isolatingFailures } from './isolate';
import type { OpenStep } from './open-step';
import type { StepResults } from './step-results';

type Planner = (reader: PacketReader, ids: number[]) => LocalPlan | Promise<LocalPlan>;

interface BatchRow {
  created: number;
  /** The inputs that were not simply processed, with a letter for each. */
  otherIds: number[];
  otherLetters: string;
  /** For each of them that is a duplicate, the input that came first; else 0. */
  firstIds: number[];
  newColumns: string[];
}

const letter = (outcome: keyof typeof OUTCOME) => raw(`'${OUTCOME[outcome]}'::"char"`);

/**
 * Applies the processor's `filter` and `when` to these inputs, and the plan to those that pass both. It settles all the
 * others, and gives the ones that passed, each with its remark if it has one.
 */
export async function runBatch(open: OpenStep, results: StepResults, ids: number[], planner: Planner) {
  const { tx, graph, processor } = open;
  const passed: { id: number; remark?: Note }[] = [];

  async function work(part: number[]): Promise<void> {
    const reader = new PacketReader(graph.scopeOf(processor.sourceIds));
    const plan = await planner(reader, part);
    const inherited = processor.sourceIds.flatMap((id) => graph.get(id).columns);
    const added = plan.addedColumns ?? [];
    const unseen = results.newAmong(plan.replacesPayload ? [...added, ...inherited] : [...inherited, ...added]);
    const made = madeOf(open, part, reader, plan);
    const row = await oneRow<BatchRow>(tx, insertion(open, made, results.nextId, unseen, plan));

    const present = new Set(row.newColumns);
    results.addOutputs(
      row.created,
      unseen.filter((name) => present.has(name)),
    );
    row.otherIds.forEach((id, index) => {
      const outcome = row.otherLetters.charAt(index);
      const errorNote = plan.errors?.get(id) ?? { cause: PAYLOAD_TOO_LARGE };
      const duplicateNote = { cause: 'Duplicate', refersTo: row.firstIds[index] };
      const note = outcome === OUTCOME.error ? errorNote : outcome === OUTCOME.duplicate ? duplicateNote : undefined;
      results.settle(id, outcome, note);
    });
    // Both lists are in id order.
    let others = 0;
    for (const id of part) {
      if (id === row.otherIds[others]) others++;
      else passed.push({ id, remark: plan.remarks?.get(id) });
    }
  }

  const inIdOrder = ids.toSorted((a, b) => a - b);
  await isolatingFailures(tx, inIdOrder, work, (id, note) => results.settle(id, OUTCOME.error, note));
  return passed;
}

/** A row for each output, or for an input that gives none. `offset 0` has each expression worked out once. */
function madeOf({ processor }: OpenStep, ids: number[], reader: PacketReader, plan: LocalPlan): Sql {
  const { filter, when } = processor;
  const verdict = sql`case
    when not ${reader.filter(filter ?? '')} then ${letter('filtered')}
    when not ${reader.filter(when ?? '')} then ${letter('skipped')}
    ${plan.errors?.size ? sql`when p.id = any(${idList([...plan.errors.keys()])}) then ${letter('error')}` : empty}
    else ${letter('processed')} end`;
  const passes = sql`verdict.letter = ${letter('processed')}`;
  const judged = sql`
    select p.id, p.path || p.id as path, verdict.letter,
      case when ${passes} then ${plan.payload} when verdict.letter = ${letter('skipped')} then p.payload end as payload,
      case when ${passes} then ${plan.uniqueKey ?? sql`null::uuid`} end as key
    from ${packetsBy('id', ids)} ${reader.joins()}
    cross join lateral (select ${verdict} as letter offset 0) verdict
    ${plan.matches ? sql`left join lateral (select * from (${plan.matches}) m where ${passes} offset 0) match on true` : empty}
    offset 0`;

  if (plan.uniqueKey) {
    return sql`
      select id, path, payload, key, holder, first_id,
        case when first_id <> id then ${letter('duplicate')} else letter end as letter
      from (
        select *, case when key is not null then coalesce(holder, first_value(id) over (partition by key order by path)) end as first_id
        from (${judged}) judged left join lateral (
          select input_id as holder from dedupe_key where processor_id = ${processor.id} and key_hash = key offset 0
        ) earlier on true
      ) keyed order by id`;
  }
  const limit = raw(String(LIMITS.payloadBytes));
  const isTooLarge = sql`pg_column_size(payload) > ${limit} and octet_length(payload::text) > ${limit}`;
  const grows = plan.addedColumns && !plan.replacesPayload;
  return sql`
    select id, path, payload, null::bigint as first_id,
      ${grows ? sql`case when ${isTooLarge} then ${letter('error')} else letter end` : sql`letter`} as letter
    from (${judged}) judged`;
}

function insertion({ step, processor }: OpenStep, made: Sql, firstId: number, unseen: string[], plan: LocalPlan): Sql {
  const isOutput = sql`payload is not null and letter in (${letter('processed')}, ${letter('skipped')})`;
  const keepKeys = sql`, keys as (
    insert into dedupe_key select ${processor.id}, key, id from made where first_id = id and holder is null)`;
  const presentColumns = sql`array(
    select distinct jsonb_object_keys(payload) from made where ${isOutput} and payload ?| ${unseen}::text[])`;
  return sql`
    with made as materialized (${made}), outputs as (
      insert into packet (id, parent_id, run_id, settings_version, path, payload)
      select ${firstId - 1}::bigint + row_number() over (), id, ${step.runId}, ${processor.settingsVersion}, path, payload
      from made where ${isOutput}
    ) ${plan.uniqueKey ? keepKeys : empty}
    select count(*) filter (where ${isOutput}) as created,
      coalesce(array_agg(id order by id) filter (where is_other), '{}') as "otherIds",
      coalesce(string_agg(letter::text, '' order by id) filter (where is_other), '') as "otherLetters",
      coalesce(array_agg(coalesce(first_id, 0) order by id) filter (where is_other), '{}') as "firstIds",
      ${unseen.length > 0 ? presentColumns : sql`'{}'::text[]`} as "newColumns"
    from (select *, letter <> ${letter('processed')} as is_other from made) made`;
}
