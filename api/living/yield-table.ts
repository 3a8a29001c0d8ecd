import { withFreeNames, type ExportTable } from '../files/export/rows';
import type { YieldReport } from './yield-report';

/** The report as rows for a file: one for each origin, with a column for each processor. */
export function yieldTable({ processors, rows }: YieldReport): ExportTable {
  const names = ['origin', ...processors.map(({ name }) => name), 'calls', 'cost', 'leads', 'costPerLead'];
  const values = rows.map((row) => [row.origin, ...row.reached, row.calls, row.cost, row.leads, row.costPerLead]);
  return { columns: withFreeNames([], names), batches: [values] };
}
