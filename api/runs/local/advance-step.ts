import sql, { type Sql } from 'sql-template-tag';
import type { Tx } from '../../db/database';
import { refuseIfDiskIsShort } from '../../db/disk-reserve';
import type { PacketReader } from '../../language/packet-reader';
import type { LocalContext, Table } from '../../processors/kind';
import { kindNamed, settingsOf } from '../../processors/registry';
import { deletedCountOf, OUTCOME } from '../../store/chunk';
import { packetsBy } from '../../store/spans';
import { tableIdsOf } from '../start-run';
import { isAnyBusy, openStep, type OpenStep } from '../steps/open-step';
import { allowanceOf, restAfter } from '../steps/pace';
import { runBatch } from '../steps/run-batch';
import { StepResults, type StepState } from '../steps/step-results';
import { endOf, hasInputs, isExhausted, takeInputs } from '../steps/take-inputs';
import { isWorking } from '../stop-run';
import { takeInLineageOrder } from './ordered-inputs';

export interface Advance extends StepState {
  /** How many inputs it did. */
  count: number;
}

/** Does a local step's next batch, of about `size` inputs. Undefined where the step cannot work now. */
export async function advanceStep(tx: Tx, stepId: number, size: number): Promise<Advance | undefined> {
  const open = await openStep(tx, stepId);
  if (!open || open.step.isFinished || !isWorking(open.run.status)) return undefined;
  const { graph, processor } = open;
  const kind = kindNamed(processor.kind);
  if (kind.type !== 'local') return undefined;
  if (isAnyBusy(open, [...tableIdsOf(graph, processor), ...(kind.ordered ? processor.sourceIds : [])]))
    return undefined;

  refuseIfDiskIsShort();
  const config = settingsOf(processor);
  const results = new StepResults(open);
  const limit = Math.min(kind.batchSize?.(config) ?? size, allowanceOf(open));
  const { ids, hasMore } = kind.ordered
    ? await takeInLineageOrder(open, limit)
    : { ids: await takeInputs(open, limit), hasMore: hasInputs(open) };

  const passed = await runBatch(open, results, ids, (reader, part) => kind.plan(contextOf(open, config, reader, part)));
  for (const { id, remark } of passed) results.settle(id, OUTCOME.processed, remark);

  const restMs = restAfter(open, ids.length);
  const state = { isFinished: !hasMore && isExhausted(open), continues: hasMore && restMs === 0, restMs };
  await results.save(state);
  return { ...state, count: ids.length };
}

function contextOf(open: OpenStep, config: object, reader: PacketReader, ids: number[]): LocalContext<object> {
  const { tx, processor } = open;
  return {
    tx,
    config,
    processor,
    reader,
    readInputs: (expression: Sql) =>
      tx.rows(sql`select p.id, ${expression} as value from ${packetsBy('id', ids)} ${reader.joins()}`),
    tableNamed: (name) => tableNamed(open, name),
  };
}

function tableNamed(open: OpenStep, name: string): Table {
  const { graph } = open;
  const processor = graph.named(name);
  if (!processor) throw new Error('A saved processor names a table that is not in its funnel');
  const deletedCount = graph.withUpstream([processor.id]).reduce((sum, each) => sum + deletedCountOf(each), 0);
  return { processor, scope: graph.scopeOf([processor.id]), bound: endOf(open, processor.id), deletedCount };
}
