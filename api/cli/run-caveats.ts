import type { Database } from '../db/database';
import { referencesOf, tableFieldsOf } from '../funnels/references-of';
import { unknownFields } from '../language/check';
import { stalenessOf } from '../living/staleness';
import { tableIdsOf } from '../runs/start-run';
import type { Graph } from '../store/graph';

/** Why a run's results may not be what its file says. */
export async function caveatsOf(db: Database, graph: Graph): Promise<string[]> {
  const staleness = await stalenessOf(
    db,
    graph.processors.map(({ id }) => id),
  );
  const unknown = (references: string[], makerIds: number[]) =>
    references
      .filter((value) => unknownFields([{ value, position: 0, length: 0 }], graph.scopeOf(makerIds)).length > 0)
      .map((reference) => `reads the field "${reference}", which no packet has.`);

  return graph.processors.flatMap((processor, index) => {
    const tableIds = tableIdsOf(graph, processor);
    const tableFields = tableFieldsOf(processor).map(({ reference }) => reference);
    const caveats = [...unknown(referencesOf(processor), processor.sourceIds), ...unknown(tableFields, tableIds)];
    for (const { name, columns } of tableIds.map((id) => graph.get(id))) {
      if (columns.length === 0) caveats.push(`reads the table "${name}", which is empty. Once it is filled, --clear redoes this step.`);
    }
    if (staleness[index]?.isStale) caveats.push('keeps results of its earlier settings. --clear makes them anew.');
    return caveats.map((caveat) => `Note: "${processor.name}" ${caveat}`);
  });
}
