import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { Bench } from './harness';

const SUITES = ['funnel', 'kinds', 'calls', 'files', 'table', 'deletion', 'browser'];

export type Suite = (bench: Bench) => Promise<void>;

async function main(): Promise<void> {
  const { positionals, values } = parseArgs({ allowPositionals: true, options: { rows: { type: 'string' } } });
  const unknown = positionals.find((name) => !SUITES.includes(name));
  if (unknown) throw new Error(`There is no benchmark named ${unknown}. There are: ${SUITES.join(', ')}.`);

  const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
  console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory}, Node ${process.version}`);
  for (const name of positionals.length > 0 ? positionals : SUITES) {
    console.log(`\n${name}`);
    const { suite } = (await import(`./${name}.js`)) as { suite: Suite };
    const bench = await Bench.start(values.rows === undefined ? undefined : Number(values.rows));
    await suite(bench).finally(() => bench.stop());
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
