import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { timeBareFunnel } from './bare-funnel';
import { companies, LEAD_FUNNEL, writeCsv } from './companies';
import { CLI, duration, medianOf, percentile, report, timed, type Bench } from './harness';
import type { Suite } from './main';

export const suite: Suite = async (bench) => {
  await tenRows(bench);
  await besideBareSql(bench, 100_000, 3);
  await throughCli(bench, 100);
  await throughCli(bench, 100_000);
  await otherShapes(bench);
  if (bench.rows !== 100_000) await besideBareSql(bench, bench.rows ?? 1_000_000, 1);
};

async function tenRows(bench: Bench): Promise<void> {
  const last = { name: 'fifth', kind: 'filter', sources: ['leads'] };
  const funnel = await bench.createFunnel([...LEAD_FUNNEL, last]);
  const seconds = await medianOf(15, async (round) => {
    await bench.addPackets(funnel, 'companies', [...companies(10, round)]);
    return timed(() => bench.run(funnel));
  });
  report('5 steps on 10 rows, from the mutation to the final event', duration(seconds));
}

async function importAndRun(bench: Bench, processors: object[], csv: string): Promise<number> {
  const funnel = await bench.createFunnel(processors);
  await bench.settle();
  return timed(async () => {
    await bench.importFile(funnel, 'companies', csv);
    await bench.run(funnel);
  });
}

async function besideBareSql(bench: Bench, rows: number, rounds: number): Promise<void> {
  const csv = await writeCsv(join(bench.folder, 'companies.csv'), companies(rows));
  const bareSamples: number[] = [];
  bench.takePeakMemory();
  const seconds = await medianOf(rounds, async () => {
    await bench.settle();
    bareSamples.push(await timeBareFunnel(bench.db, csv));
    return importAndRun(bench, LEAD_FUNNEL, csv);
  });
  const bare = percentile(bareSamples, 0.5);
  report(
    `Lead funnel, ${rows} rows, import included`,
    duration(seconds),
    `${(seconds / bare).toFixed(2)} × bare SQL's ${duration(bare)}`,
    bench.takePeakMemory(),
  );
}

async function throughCli(bench: Bench, rows: number): Promise<void> {
  const csv = await writeCsv(join(bench.folder, 'companies.csv'), companies(rows));
  const file = join(bench.folder, 'funnel.json');
  await writeFile(file, JSON.stringify({ name: `command ${rows}`, processors: LEAD_FUNNEL }));
  const args = ['run', file, '--input', `companies=${csv}`, '--out', join(bench.folder, 'leads.csv')];
  const env = { ...process.env, DATABASE_URL: undefined, DATAPACKETS_DATA_DIR: bench.folder };
  const seconds = await timed(() => promisify(execFile)(process.execPath, [CLI, ...args], { env }));
  report(`The same as one command, ${rows} rows, start and export included`, duration(seconds));
}

async function otherShapes(bench: Bench): Promise<void> {
  function* widened(rows: number, extra: (row: number) => object) {
    let row = 0;
    for (const company of companies(rows)) yield { ...company, ...extra(row++) };
  }
  const columns = (row: number) => Object.fromEntries(Array.from({ length: 190 }, (_, n) => [`field ${n}`, row * n]));
  const text = (row: number) => ({ text: [...companies(150, row)].map(({ description }) => description).join(' ') });
  const chain = Array.from({ length: 20 }, (_, n) => ({
    name: `step ${n + 1}`,
    kind: 'set',
    sources: [n === 0 ? 'companies' : `step ${n}`],
    config: { fields: { [`field ${n}`]: '{{companies.inn}}' } },
  }));
  const shapes = [
    ['Lead funnel, 10000 rows of 200 columns', LEAD_FUNNEL, widened(10_000, columns)],
    ['Lead funnel, 5000 rows of 15 KB', LEAD_FUNNEL, widened(5000, text)],
    [
      'A chain of 20 set steps that read the root, 10000 rows',
      [...LEAD_FUNNEL.slice(0, 1), ...chain],
      companies(10_000),
    ],
  ] as const;
  for (const [what, processors, rows] of shapes) {
    const csv = await writeCsv(join(bench.folder, 'shape.csv'), rows);
    report(what, duration(await importAndRun(bench, [...processors], csv)), bench.takePeakMemory());
  }
}
