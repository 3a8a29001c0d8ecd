import { join } from 'node:path';
import { companies, writeCsv } from './companies';
import { duration, report, timed } from './harness';
import type { Suite } from './main';

const QUERIES = 1000;

const step = (kind: string, config: object) => ({ name: kind, kind, sources: ['rows'], config });

/** Each local kind alone, beside a `set` step on the same inputs. */
export const suite: Suite = async (bench) => {
  const rows = bench.rows ?? 100_000;
  const funnel = await bench.createFunnel([
    { name: 'rows', kind: 'input' },
    { name: 'register', kind: 'input' },
    { name: 'queries', kind: 'input' },
    step('set', { fields: { label: '{{companyName}} ({{inn}})' } }),
    step('lookup', { table: 'register', match: { companyName: '{{companyName}}' }, fields: { size: 'employees' } }),
    step('dedupe', { key: '{{address}}' }),
    step('validate', { fields: { email: 'email' } }),
    { ...step('table-search', { table: 'register', limit: 20 }), sources: ['queries'] },
  ]);
  const csv = await writeCsv(join(bench.folder, 'companies.csv'), companies(rows));
  await bench.importFile(funnel, 'rows', csv);
  await bench.importFile(funnel, 'register', csv);
  const wanted = [...companies(rows)].filter((_, row) => row % Math.ceil(rows / QUERIES) === 0);
  await bench.addPackets(
    funnel,
    'queries',
    wanted.map(({ companyName }) => ({ query: companyName })),
  );

  const set = await timed(() => bench.run(funnel, 'set'));
  report(`set, ${rows} inputs`, duration(set));
  for (const kind of ['lookup', 'dedupe', 'validate']) {
    const seconds = await timed(() => bench.run(funnel, kind));
    report(`${kind}, ${rows} inputs`, duration(seconds), `${(seconds / set).toFixed(1)} × set`);
  }
  const seconds = await timed(() => bench.run(funnel, 'table-search'));
  report(`table-search, ${wanted.length} queries in ${rows} rows`, duration(seconds), bench.takePeakMemory());
};
