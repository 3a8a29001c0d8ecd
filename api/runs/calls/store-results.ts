import sql from 'sql-template-tag';
import { LIMITS } from '../../core/limits';
import { TOO_MANY_COLUMNS } from '../../core/payload';
import { together, type Tx } from '../../db/database';
import { idList } from '../../db/ids';
import { storeAnswers } from '../../outbound/cache';
import { PacketFailure } from '../../outbound/caller';
import type { CallRecord } from '../../outbound/input-caller';
import { enterCharges, isEntered, type Receipt } from '../../outbound/ledger';
import { OUTCOME } from '../../store/chunk';
import { isolatingFailures } from '../steps/isolate';
import type { OpenStep } from '../steps/open-step';
import type { StepResults } from '../steps/step-results';
import type { CallStep } from './call-step';
import type { Ending, Outputs } from './task';

type Answered = Outputs & { id: number };

/** Calls were paid for whatever became of their inputs, so these are stored even by a worker that lost its claim. */
export async function storeRecords(tx: Tx, step: CallStep, workerId: string, records: CallRecord[]): Promise<void> {
  const entered = new Set<Receipt | undefined>();
  for (const receipt of new Set(records.map((record) => record.receipt))) {
    if (receipt && (await isEntered(tx, step.runId, receipt))) entered.add(receipt);
  }
  const unentered = records.filter(({ receipt }) => !entered.has(receipt));
  const charges = unentered.flatMap(({ charge }) => charge ?? []);
  const landings = records.flatMap(({ landing }) => landing ?? []);
  const [receipt] = await together(
    charges.length > 0 && enterCharges(tx, step, charges),
    storeAnswers(tx, workerId, landings),
  );
  if (receipt) for (const record of unentered) record.receipt = receipt;
}

/** Inserts the outputs of these inputs, and settles those that have a result. */
export async function storeEndings(open: OpenStep, step: CallStep, results: StepResults, endings: Ending[]) {
  const answered: Answered[] = [];
  const unseen = new Set<string>();
  for (const { id, result } of endings) {
    if (result instanceof PacketFailure) {
      results.settle(id, OUTCOME.error, { cause: result.summary, message: result.message });
    } else if (result) {
      const added = results.newAmong(result.columns).filter((name) => !unseen.has(name));
      if (added.length > 0 && results.columnCount + unseen.size + added.length > LIMITS.columnsPerProcessor) {
        results.settle(id, OUTCOME.error, { cause: TOO_MANY_COLUMNS });
      } else {
        for (const name of added) unseen.add(name);
        answered.push({ id, ...result });
      }
    }
  }
  await isolatingFailures(
    open.tx,
    answered.sort((a, b) => a.id - b.id),
    (part) => insertOutputs(open, step, results, part),
    ({ id }, note) => results.settle(id, OUTCOME.error, note),
  );
}

async function insertOutputs(open: OpenStep, { searches }: CallStep, results: StepResults, answered: Answered[]) {
  const { tx, step, graph, processor } = open;
  const parentIds = answered.flatMap(({ id, payloads }) => payloads.map(() => id));
  // One payload a line: JSON text holds no raw line break, and this spares escaping it a second time.
  const lines = answered.flatMap(({ payloads }) => payloads).join('\n');
  await tx.rows(sql`
    insert into packet (id, parent_id, run_id, settings_version, path, payload)
    select ${results.nextId - 1}::bigint + place, parent, ${step.runId}, ${processor.settingsVersion},
      (select path || id from packet where id = parent), line::jsonb
    from unnest(${idList(parentIds)}, string_to_array(${lines}, E'\\n')) with ordinality output(parent, line, place)`);

  // An enricher's input came through jsonb, which forgot the order of its fields.
  const present = new Set(answered.flatMap(({ columns }) => columns));
  const inherited = searches ? [] : processor.sourceIds.flatMap((id) => graph.get(id).columns);
  results.addOutputs(parentIds.length, [...inherited.filter((name) => present.has(name)), ...present]);
  for (const { id, note } of answered) results.settle(id, OUTCOME.processed, note ? { cause: note } : undefined);
}
