import { withFreeNames, type ExportTable } from '../files/export/rows';
import type { YieldReport } from './yield-report';

const ROWS_PER_BATCH = 2000;

/** The report as rows for a file: one for each origin, with a column for each processor. */
export function yieldTable({ processors, rows }: YieldReport): ExportTable {
  const names = ['origin', ...processors.map(({ name }) => name), 'calls', 'cost', 'leads', 'costPerLead'];
  function* batches() {
    for (let from = 0; from < rows.length; from += ROWS_PER_BATCH) {
      yield rows
        .slice(from, from + ROWS_PER_BATCH)
        .map((row) => [row.origin, ...row.reached, row.calls, row.cost, row.leads, row.costPerLead]);
    }
  }
  return { columns: withFreeNames([], names), batches: batches() };
}
