import { join } from 'node:path';
import sql from 'sql-template-tag';
import { companies, LEAD_FUNNEL, writeCsv } from './companies';
import { duration, medianOf, report, timed, type Bench, type BenchFunnel } from './harness';
import type { Suite } from './main';

const ROWS = 100_000;
const IMPACT = 'total detached byProcessor { count } confirmation';
const WIDER_AND_NARROWER = JSON.stringify('{{inn}} IS NOT NULL AND {{employees}} > 1000');

interface Impact {
  total: number;
  confirmation: string;
}

/** Deletions, and the features built on them. The planner's statistics never know of the funnel being measured. */
export const suite: Suite = async (bench) => {
  await bench.db.rows(sql`alter table packet set (autovacuum_enabled = false)`);
  const csvOf = (rows: number) => writeCsv(join(bench.folder, `${rows}.csv`), companies(rows));
  const csv = await csvOf(ROWS);
  report('100 rows');
  await deletions(bench, await csvOf(100));
  report(`${ROWS} rows, never analysed`);
  await deletions(bench, csv);
  await throughDedupe(bench, csv);
  await living(bench, await ranFunnel(bench, csv));

  const rows = bench.rows ?? 1_000_000;
  if (rows <= ROWS) return;
  const large = await ranFunnel(bench, await csvOf(rows));
  await bench.db.rows(sql`analyze packet`);
  report(`${ROWS} rows, beside a funnel of ${rows}`);
  await deletions(bench, csv);
  report(`${rows} rows`);
  await readings(bench, large, 1);
  await previewAndDo(bench, 'Clearing the results', 'clearResultsImpact', 'clearResults', `funnelId: ${large.id}`);
};

async function ranFunnel(bench: Bench, csv: string, processors: object[] = LEAD_FUNNEL): Promise<BenchFunnel> {
  const funnel = await bench.createFunnel(processors);
  await bench.importFile(funnel, 'companies', csv);
  await bench.run(funnel);
  return funnel;
}

/** Times a preview, and then the mutation that it confirms. */
async function previewAndDo(bench: Bench, what: string, preview: string, mutation: string, args: string) {
  const ask = () => bench.ask<Impact>(`{ ${preview}(${args}) { ${IMPACT} } }`);
  const previewed = await medianOf(3, () => timed(ask));
  const { total, confirmation } = await ask();
  const done = await timeMutation(bench, `${mutation}(${args}, confirmation: "${confirmation}")`);
  report(`  ${what}: ${total} packets`, `preview ${duration(previewed)}`, `done in ${duration(done)}`);
}

const timeMutation = (bench: Bench, call: string) =>
  timed(() => bench.ask(`mutation { ${call} { userErrors { message } } }`));

async function deletions(bench: Bench, csv: string): Promise<void> {
  const selections = {
    'All rows with descendants': 'mode: WITH_DESCENDANTS, where: {}',
    'Every other row or so, with descendants': 'mode: WITH_DESCENDANTS, where: { filter: "{{employees}} > 2500" }',
    'Clearing the input and all below': 'mode: ALL_OF_PROCESSOR, alsoDownstream: true',
    'Clearing the input alone': 'mode: ALL_OF_PROCESSOR',
  };
  for (const [what, selection] of Object.entries(selections)) {
    const { ids } = await ranFunnel(bench, csv);
    const input = `input: { processorId: ${ids.companies}, ${selection} }`;
    await previewAndDo(bench, what, 'deletionImpact', 'deletePackets', input);
  }
}

async function throughDedupe(bench: Bench, csv: string): Promise<void> {
  const unique = { name: 'unique', kind: 'dedupe', sources: ['active'], config: { key: '{{employees}} {{industry}}' } };
  const { ids } = await ranFunnel(bench, csv, [...LEAD_FUNNEL, unique]);
  const input = `input: { processorId: ${ids.companies}, mode: ALL_OF_PROCESSOR, alsoDownstream: true }`;
  await previewAndDo(bench, 'Clearing through a dedupe', 'deletionImpact', 'deletePackets', input);
}

const filterArgs = ({ ids }: BenchFunnel) => `processorId: ${ids.active}, filter: ${WIDER_AND_NARROWER}`;

async function readings(bench: Bench, funnel: BenchFunnel, rounds: number): Promise<void> {
  const measure = async (what: string, work: () => Promise<unknown>) => {
    bench.takePeakMemory();
    report(`  ${what}`, duration(await medianOf(rounds, () => timed(work))), bench.takePeakMemory());
  };
  const read = (what: string, query: string) => measure(what, () => bench.ask(`{ ${query} }`));
  const yielded = '{ rows { origin reached cost } total { leads } }';
  await read(
    'Filter what-if',
    `filterWhatIf(${filterArgs(funnel)}) { nowPassing nowFailingSamples { payload } likelyCost impact { ${IMPACT} } }`,
  );
  await read('Yield by root', `yieldReport(funnelId: ${funnel.id}) ${yielded}`);
  await read('Yield by a field', `yieldReport(funnelId: ${funnel.id}, by: "companies.region") ${yielded}`);
  await measure('Export of the yield by root', async () => {
    await (await bench.request(`/api/funnels/${funnel.id}/yield?format=csv`)).forEach(() => {});
  });
}

async function living(bench: Bench, funnel: BenchFunnel): Promise<void> {
  const { id, ids } = funnel;
  await readings(bench, funnel, 3);

  const whatIf = `{ filterWhatIf(${filterArgs(funnel)}) { impact { ${IMPACT} } } }`;
  const { impact } = await bench.ask<{ impact: Impact }>(whatIf);
  const applying = `applyFilter(${filterArgs(funnel)}, confirmation: "${impact.confirmation}")`;
  report(`  Applying the filter: ${impact.total} packets`, duration(await timeMutation(bench, applying)));
  await bench.run(funnel);

  await previewAndDo(bench, 'Clearing the results', 'clearResultsImpact', 'clearResults', `funnelId: ${id}`);
  const estimate = `{ estimate(funnelId: ${id}) { inputs cost } }`;
  report('  Estimate, with all rows waiting', duration(await medianOf(3, () => timed(() => bench.ask(estimate)))));
  await bench.run(funnel);

  await timeMutation(bench, `updateProcessor(id: ${ids.labelled}, changes: { config: { fields: { a: "{{inn}}" } } })`);
  await previewAndDo(
    bench,
    'Redo, until its run starts',
    'redoStaleImpact',
    'redoStale',
    `processorId: ${ids.labelled}`,
  );
  const { runs } = await bench.ask<{ runs: { nodes: [{ id: string }] } }>(
    `{ funnel(id: ${id}) { runs(first: 1) { nodes { id } } } }`,
  );
  await bench.completed(runs.nodes[0]);
  await previewAndDo(bench, 'Deleting the funnel', 'funnelRemovalImpact', 'deleteFunnel', `id: ${id}`);
}
