import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sql from 'sql-template-tag';
import { companies, LEAD_FUNNEL, writeCsv } from './companies';
import { duration, percentile, report, timed, type Bench, type BenchFunnel } from './harness';
import { measureLineage } from './lineage';
import type { Suite } from './main';
import { measureSubscribers } from './subscribers';
import { page, reportSearch, reportView, usualTime, type View } from './table-pages';

const FUNNELS = 500;
const READER_PAUSE_MS = 100;

/** What a data page asks for. All but the last figures are taken without planner statistics, as after an import. */
export const suite: Suite = async (bench) => {
  const rows = bench.rows ?? 1_000_000;
  await bench.db.rows(sql`alter table packet set (autovacuum_enabled = off)`);
  const funnel = await bench.createFunnel(LEAD_FUNNEL);
  await bench.importFile(funnel, 'companies', await writeCsv(join(bench.folder, 'large.csv'), companies(rows)));
  await measureTable(bench, `${rows} rows`, funnel.ids.companies);
  await measureOtherShapes(bench, rows / 10);
  await measureDuringRun(bench, funnel);
  await measureAfterRun(bench, funnel);
  await measureLineage(bench);
  await measureFunnelList(bench);

  await bench.db.rows(sql`analyze`);
  const { companies: id } = funnel.ids;
  report('analysed: first page', await usualTime(() => page(bench, id)));
  await reportView(bench, 'analysed: sort by a number', id, { orderBy: { field: 'employees' } });
  await reportView(bench, 'analysed: filter', id, { where: { filter: '{{employees}} > 50 AND {{email}} IS NULL' } });
  report('all of the above', bench.takePeakMemory());
  await measureSubscribers(bench);
};

async function measureTable(bench: Bench, size: string, id: string | undefined): Promise<void> {
  report(`${size}: first page with counts`, await usualTime(() => page(bench, id)));
  report(`${size}: last page`, await usualTime(() => page(bench, id, { last: 50 })));
  await reportView(bench, `${size}: sort by a number`, id, { orderBy: { field: 'revenue', direction: 'DESC' } });
  await reportView(bench, `${size}: sort by a text`, id, { orderBy: { field: 'companyName' } });
  const filter = '{{region}} == "Татарстан" AND {{revenue}} > 1000000';
  await reportView(bench, `${size}: filter with its count`, id, { where: { filter } });
  await reportSearch(bench, `${size}: search`, id);
}

async function measureOtherShapes(bench: Bench, rows: number): Promise<void> {
  async function tableOf(payloads: Iterable<object>) {
    const funnel = await bench.createFunnel([{ name: 'rows', kind: 'input' }]);
    await bench.importFile(funnel, 'rows', await writeCsv(join(bench.folder, 'other.csv'), payloads));
    return funnel.ids.rows;
  }
  function* widened(fieldsOf: (description: string) => object) {
    for (const company of companies(rows / 10)) yield { ...company, ...fieldsOf(company.description) };
  }
  const texts = [...companies(200)].map(({ address, email }) => `${address} ${email}`);

  await measureTable(bench, '100 rows beside them', await tableOf(companies(100)));
  await reportSearch(bench, `${rows} rows: search`, await tableOf(companies(rows)));
  const fields = Object.fromEntries(texts.slice(10).map((text, index) => [`field${index}`, text.slice(0, 12)]));
  await measureTable(bench, `${rows / 10} rows of 200 columns`, await tableOf(widened(() => fields)));
  const notes = (description: string) => ({ notes: texts.join(description.slice(0, 28)) });
  await measureTable(bench, `${rows / 10} rows of 20 KB`, await tableOf(widened(notes)));
}

async function measureDuringRun(bench: Bench, funnel: BenchFunnel): Promise<void> {
  const views: [string | undefined, View][] = [
    [funnel.ids.companies, {}],
    [funnel.ids.companies, { where: { status: ['FILTERED'] }, last: 50 }],
    [funnel.ids.leads, { last: 50 }],
  ];
  let running = true;
  const run = timed(() => bench.run(funnel)).finally(() => (running = false));
  const samples: number[] = [];
  while (running) {
    for (const [id, view] of views) {
      samples.push(await timed(() => page(bench, id, view)));
      await sleep(READER_PAUSE_MS);
    }
  }
  report(`a page during their run of ${duration(await run)}`, `p95 ${duration(percentile(samples, 0.95))}`);
}

async function measureAfterRun(bench: Bench, { id, ids }: BenchFunnel): Promise<void> {
  for (const status of ['FILTERED', 'ERROR']) {
    await reportView(bench, `status tab ${status}`, ids.companies, { where: { status: [status] } });
  }
  await reportView(bench, "leads: sort by an ancestor's field", ids.leads, { orderBy: { field: 'companies.revenue' } });
  const filter = '{{companies.employees}} > 100';
  await reportView(bench, "leads: filter by an ancestor's field", ids.leads, { where: { filter } });
  const trace = `{ trace(funnelId: ${id}, text: "company77.example") { end reason path { payload } } }`;
  report('trace of one record', duration(await timed(() => bench.ask(trace))));
}

async function measureFunnelList(bench: Bench): Promise<void> {
  for (let made = 0; made < FUNNELS; made++) await bench.createFunnel(LEAD_FUNNEL);
  const list = '{ funnels { id name processors { id name counts { total } } runs(first: 1) { nodes { status } } } }';
  report(`list of ${FUNNELS} funnels with counts and last runs`, await usualTime(() => bench.ask(list)));
}
