import { companies } from './companies';
import { report, type Bench } from './harness';
import { usualTime } from './table-pages';

const CHILDREN = 10_000;

export async function measureLineage(bench: Bench): Promise<void> {
  const steps = Array.from({ length: 21 }, (_, depth) => ({
    name: `step ${depth + 1}`,
    kind: 'set',
    sources: [`step ${depth}`],
    config: { fields: { depth: String(depth + 1) } },
  }));
  const chain = await bench.createFunnel([{ name: 'step 0', kind: 'input' }, ...steps]);
  await bench.addPackets(chain, 'step 0', [...companies(1000)]);
  await bench.run(chain);
  for (const depth of [10, 20]) {
    const query = `{ processor(id: ${chain.ids[`step ${depth}`]}) { packets(first: 100) {
      nodes { id payload ancestors { id payload } children { nodes { id payload } } } } } }`;
    report(`100 packets with ancestors and children, ${depth} steps deep`, await usualTime(() => bench.ask(query)));
  }

  const fan = await bench.createFunnel([
    { name: 'register', kind: 'input' },
    { name: 'queries', kind: 'input' },
    { name: 'found', kind: 'table-search', sources: ['queries'], config: { table: 'register', limit: CHILDREN } },
    { name: 'kept', kind: 'filter', sources: ['found'] },
  ]);
  await bench.addPackets(fan, 'register', [...companies(CHILDREN)]);
  await bench.addPackets(fan, 'queries', [{ query: 'ООО' }]);
  const [found] = await bench.run(fan);
  for (const field of ['children', 'descendants']) {
    const query = `{ processor(id: ${fan.ids.queries}) { packets {
      nodes { ${field} { totalCount nodes { id status payload } } } } } }`;
    report(`a page of the ${field} of a parent of ${found}`, await usualTime(() => bench.ask(query)));
  }
}
