import sql from 'sql-template-tag';
import { z } from 'zod';
import type { JsonObject } from '../core/json';
import { LIMITS } from '../core/limits';
import type { Tx } from '../db/database';
import type { LocalKind, Note, Table } from './kind';
import { QueryIndex } from './query-index';
import { hitLimit } from './services/shared/call-settings';
import { setting, tableSetting, template } from './settings';
import { inTable, lineageOrderOf } from './sql-parts';

const ROWS_PER_FETCH = 2000;
const HITS_PER_BATCH = 200_000;
const MOST_QUERIES = 20_000;

const settings = z.strictObject({
  table: tableSetting,
  query: setting(template().min(1).default('{{query}}'), {
    title: 'Query',
    description: "A packet is a hit if each of the query's words occurs in one of its values. Letter case is ignored.",
    ru: { title: 'Запрос', description: 'Пакет подходит, если в его значениях есть каждое слово. Регистр не важен.' },
  }),
  limit: hitLimit(100, LIMITS.outputsPerInput),
});

export const tableSearch: LocalKind<z.output<typeof settings>> = {
  type: 'local',
  name: 'table-search',
  en: { title: 'Search a table', description: "Searches another processor's packets, such as an imported register." },
  ru: { title: 'Поиск по таблице', description: 'Ищет в пакетах другого процессора: например, в загруженном реестре.' },
  settings,
  searches: () => true,
  batchSize: ({ limit }) => Math.min(MOST_QUERIES, Math.ceil(HITS_PER_BATCH / limit)),
  async plan({ tx, config: { table: name, query, limit }, reader, readInputs, tableNamed }) {
    const table = tableNamed(name);
    const inputs = await readInputs<string>(reader.text(query));
    // One more than the limit tells whether the results were cut.
    const index = new QueryIndex(
      inputs.map(({ value }) => value),
      limit + 1,
    );
    await scan(tx, table, index);

    const remarks = new Map<number, Note>();
    const hitsByInput = inputs.map(({ id, value }) => {
      const hits = index.hitsOf(value);
      if (!hits) remarks.set(id, { cause: 'The query is blank.' });
      else if (hits.length > limit) remarks.set(id, { cause: `The results were cut at the limit of ${limit}.` });
      return [id, hits?.slice(0, limit) ?? []];
    });
    return {
      matches: sql`
        select (select payload from packet hit where hit.id = hit_id::bigint)
        from jsonb_array_elements(${JSON.stringify(Object.fromEntries(hitsByInput))}::jsonb -> p.id::text) hit_id`,
      payload: sql`match.payload`,
      remarks,
      replacesPayload: true,
      addedColumns: table.processor.columns,
    };
  },
};

/** One pass over the table serves the whole batch, and ends once every query has its hits. */
async function scan(tx: Tx, table: Table, index: QueryIndex): Promise<void> {
  await tx.rows(sql`
    declare table_rows no scroll cursor for
    select p.id, p.payload from packet p where ${inTable(table)} order by ${lineageOrderOf(table)}`);
  const fetchRows = () => tx.client.query<{ id: number; payload: JsonObject }>(`fetch ${ROWS_PER_FETCH} table_rows`);
  while (index.wantsMore) {
    const { rows } = await fetchRows();
    for (const { id, payload } of rows) index.offer(id, payload);
    if (rows.length < ROWS_PER_FETCH) break;
  }
  await tx.rows(sql`close table_rows`);
}
