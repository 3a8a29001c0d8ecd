import type { Readable } from 'node:stream';
import sql from 'sql-template-tag';
import type { Database } from '../db/database';
import { readCursor } from '../files/export/read-cursor';
import { withFreeNames } from '../files/export/rows';
import { spool } from '../files/export/spool';
import { writeTable } from '../files/export/write-table';
import type { FormatOptions } from '../files/options';
import { yieldQuery, type YieldOptions, type YieldRow } from './yield-report';

/** The report as a file: a row for each origin, and a column for each processor. */
export function exportYield(db: Database, funnelId: number, options: FormatOptions & YieldOptions): Promise<Readable> {
  return spool((write) =>
    db.transaction(async (tx) => {
      const { processors, tables, rows } = await yieldQuery(tx, funnelId, options);
      const fetched = await readCursor<YieldRow>(tx, sql`${tables} select line::text from (${rows}) lines`);
      async function* batches() {
        for await (const batch of fetched) {
          yield batch.map((row) => [row.origin, ...row.reached, row.calls, row.cost, row.leads, row.costPerLead]);
        }
      }
      const names = ['origin', ...processors.map(({ name }) => name), 'calls', 'cost', 'leads', 'costPerLead'];
      const table = { columns: withFreeNames([], names), batches: batches() };
      for await (const piece of writeTable(table, options)) await write(piece);
    }, 'REPEATABLE READ'),
  );
}
