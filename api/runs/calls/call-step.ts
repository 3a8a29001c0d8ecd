import sql from 'sql-template-tag';
import type { Json, JsonObject } from '../../core/json';
import { together, type Queryable } from '../../db/database';
import { PacketReader } from '../../language/packet-reader';
import { referencesInTemplate } from '../../language/references';
import type { CallConfig, CallKind } from '../../processors/kind';
import { isSearch, kindNamed, settingsOf } from '../../processors/registry';
import { templatesOf } from '../../processors/templates';
import { packetsBy } from '../../store/spans';
import type { OpenStep } from '../steps/open-step';
import { progressOf, type Progress } from './progress';

/** What cannot change while a call step is unfinished. */
export interface CallStep {
  id: number;
  runId: number;
  processorId: number;
  kind: CallKind;
  config: CallConfig;
  searches: boolean;
  /** Answers from before the run began are not used. */
  fresh: boolean;
  runBeganAt: Date;
  /** Those that occur in its settings. */
  references: string[];
}

export interface ClaimedInput {
  id: number;
  payload: JsonObject;
  /** The value of each of the step's references. */
  values: Json[];
  progress?: Progress;
}

type Row = Pick<CallStep, 'runId' | 'processorId' | 'fresh' | 'runBeganAt'> & {
  searchAgain: boolean;
  kind: string;
  config: object;
};

export async function loadCallStep(db: Queryable, id: number): Promise<CallStep | undefined> {
  const [row] = await db.rows<Row>(sql`
    select r.id as "runId", p.id as "processorId", r.fresh, r.search_again as "searchAgain",
      r.created_at as "runBeganAt", p.kind, p.config
    from run_step s join run r on r.id = s.run_id join processor p on p.id = s.processor_id where s.id = ${id}`);
  const kind = row && kindNamed(row.kind);
  if (!row || kind?.type !== 'call') return undefined;
  const { runId, processorId, runBeganAt } = row;
  const searches = isSearch(row);
  return {
    id,
    runId,
    processorId,
    runBeganAt,
    kind,
    config: settingsOf(row) as CallConfig,
    searches,
    fresh: row.fresh || (searches && row.searchAgain),
    references: [...new Set(templatesOf(row).flatMap(referencesInTemplate))],
  };
}

export async function readClaimed({ tx, graph, processor }: OpenStep, step: CallStep, ids: number[]) {
  if (ids.length === 0) return [];
  const reader = new PacketReader(graph.scopeOf(processor.sourceIds));
  const values = reader.values(step.references);
  const [inputs, begun] = await together(
    tx.rows<ClaimedInput>(sql`
      select p.id, p.payload, ${values} as "values" from ${packetsBy('id', ids)} ${reader.joins()}`),
    progressOf(tx, processor.id, ids),
  );
  const earlier = new Map(begun.map((progress) => [progress.packetId, progress]));
  for (const input of inputs) input.progress = earlier.get(input.id);
  return inputs;
}
