import { readFileSync } from 'node:fs';
import { importFile } from '../../files/import-file';
import { nextTick } from '../../funnels/schedule';
import { countStatements } from '../../test/count-statements';
import { accepted, funnelOn } from '../../test/funnel-api';
import { startTestServer, type TestServer } from '../../test/server';

let server: TestServer;
beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());

const PAYLOAD = `{ funnel { id name version definition yaml nextTickAt processors { id name counts { total } } }
  userErrors { code message field } }`;

async function mutate(declared: string, call: string, variables = {}) {
  const { result } = await server.query(`mutation ${declared} { result: ${call} ${PAYLOAD} }`, variables);
  return accepted(result).funnel;
}
const apply = (definition: unknown) =>
  mutate('($definition: JSON!)', 'applyFunnel(definition: $definition)', { definition });
const create = (name: string, from = {}) =>
  mutate(
    '($name: String!, $definition: JSON, $example: String)',
    'createFunnel(name: $name, definition: $definition, example: $example)',
    { name, ...from },
  );
const update = (id: string, changes: object, version?: number) =>
  mutate('($changes: FunnelChanges!, $version: Int)', `updateFunnel(id: ${id}, changes: $changes, version: $version)`, {
    changes,
    version,
  });
const definitionOf = async ({ id }) => (await server.query(`{ funnel(id: ${id}) { definition } }`)).funnel.definition;

const rows = { name: 'rows', kind: 'input' };
const big = { name: 'big', kind: 'filter', sources: ['rows'], filter: '{{n}} > 1' };

describe('a funnel file', () => {
  test('is stored with sources and tables first, and its YAML and JSON apply as no change', async () => {
    const found = {
      name: 'найдено',
      kind: 'lookup',
      sources: ['big'],
      when: '{{rows.n}} != "it\'s: #1"',
      maxPackets: 5,
      packetsPerSecond: 0.5,
      config: { table: 'yes', match: { inn: ' {{inn}}\n' } },
    };
    const table = { name: 'yes', kind: 'input' };
    const own = {
      name: '007',
      schedule: { cron: '0 9 29 2 *', timeZone: 'Asia/Tokyo' },
      autoRun: { budget: { cost: 2 } },
    };
    const funnel = await apply({ ...own, processors: [found, big, table, rows] });
    expect(funnel).toMatchObject({ version: 1 });
    expect(funnel.definition).toEqual({ ...own, processors: [rows, big, table, found] });
    for (const again of [funnel.yaml, funnel.definition, JSON.stringify(funnel.definition)]) {
      expect(await apply(again)).toEqual(funnel);
    }
  });

  test('makes one funnel when it is applied several times at once', async () => {
    const funnels = await Promise.all([1, 2, 3, 4].map(() => apply({ name: 'race', processors: [rows, big] })));
    expect(funnels).toEqual(Array(4).fill(funnels[0]));
  });

  test('neither drops a processor that holds packets nor changes its kind', async () => {
    const funnel = await funnelOn(server, [rows, big]);
    await funnel.add('rows', [{ n: 2 }]);
    await funnel.run();
    const definition = await definitionOf(funnel);
    const asSet = { ...big, kind: 'set', config: { fields: { a: 'b' } } };
    for (const processors of [[rows], [rows, asSet]]) {
      await expect(apply({ ...definition, processors })).rejects.toMatchObject({
        code: 'PROCESSOR_HAS_PACKETS',
        message: expect.stringContaining('"big"'),
      });
    }
    expect(await definitionOf(funnel)).toEqual(definition);
  });

  test('drops an empty processor with its outcomes', async () => {
    const funnel = await funnelOn(server, [rows, big]);
    await funnel.add('rows', [{ n: 1 }]);
    await funnel.run();
    expect(await funnel.packets('rows')).toMatchObject([{ status: 'FILTERED' }]);
    const { processors, version } = await apply({ ...(await definitionOf(funnel)), processors: [rows] });
    expect({ processors, version }).toMatchObject({ processors: [{ id: funnel.ids.rows }], version: 2 });
    expect(await funnel.packets('rows')).toMatchObject([{ status: 'CREATED' }]);
  });
});

test('a funnel is created, copied and renamed under a free name only', async () => {
  const first = await create('first', { definition: 'name: ignored\nprocessors: [{ name: rows, kind: input }]' });
  expect(first.definition).toEqual({ name: 'first', processors: [rows] });
  const copyAs = (name: string) => mutate('', `copyFunnel(id: ${first.id}, name: "${name}")`);
  const copy = await copyAs('copy');
  expect(copy.definition).toEqual({ name: 'copy', processors: [rows] });
  expect(copy.processors[0].id).not.toBe(first.processors[0].id);

  for (const attempt of [() => create(' first '), () => copyAs('first'), () => update(copy.id, { name: 'first' })]) {
    await expect(attempt()).rejects.toMatchObject({ code: 'NAME_TAKEN', field: ['name'] });
  }
  expect(await update(copy.id, { name: 'second' }, 1)).toMatchObject({ name: 'second', version: 2 });
  await expect(update(copy.id, { name: 'third' }, 1)).rejects.toMatchObject({ code: 'EDIT_CONFLICT' });
  await expect(update('99999999999999', { name: 'third' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  expect(await server.query('{ funnel(id: "x") { id } processor(id: 99999999999999) { id } }')).toEqual({
    funnel: null,
    processor: null,
  });
});

test('a schedule ticks in its time zone, stays when omitted and goes with null', async () => {
  const { id } = await create('scheduled');
  const schedule = { cron: '0 9 29 2 *', timeZone: 'Asia/Tokyo' };
  const { nextTickAt } = await update(id, { schedule: { ...schedule, budget: { calls: 5, cost: null } } });
  expect(nextTickAt).toMatch(/-02-29T00:00:00/);
  const renamed = await update(id, { name: 'still scheduled' });
  expect(renamed.nextTickAt).toBe(nextTickAt);
  expect(renamed.definition.schedule).toEqual({ ...schedule, budget: { calls: 5 } });
  expect(await update(id, { schedule: null })).toMatchObject({ nextTickAt: null });
});

test('a daily tick comes once on the days when the clocks change', () => {
  const after = (time: string) =>
    nextTick({ cron: '30 2 * * *', timeZone: 'Europe/Berlin' }, new Date(time)).toISOString();
  expect(after('2027-03-27T01:30:00Z')).toMatch(/^2027-03-28T01/);
  const inAutumn = after('2027-10-30T00:30:00Z');
  expect(inAutumn).toMatch(/^2027-10-31/);
  expect(after(inAutumn)).toBe('2027-11-01T01:30:00.000Z');
});

test('turning autoRun on takes the input that waits, and funnelUpdated shows it until the funnel goes', async () => {
  const funnel = await funnelOn(server, [rows, big]);
  await funnel.add('rows', [{ n: 1 }, { n: 2 }]);
  const updates = server.subscribe(`subscription { funnelUpdated(id: ${funnel.id}) {
    version activeRuns { id } runs { nodes { finishedAt } }
    processors { counts { total filtered } waiting { source { name } count } } } }`);
  expect((await updates.next()).funnelUpdated.processors[1].waiting).toEqual([{ source: { name: 'rows' }, count: 2 }]);

  await update(funnel.id, { autoRun: {} });
  const { funnelUpdated } = await updates.until(
    // An event's fields are read side by side, so each may be from before the run or after it.
    ({ funnelUpdated: { processors, runs, activeRuns } }) =>
      processors[1].counts.total > 0 && runs.nodes[0]?.finishedAt && activeRuns.length === 0,
  );
  expect(funnelUpdated).toMatchObject({
    version: 2,
    processors: [{ counts: { total: 2, filtered: 1 } }, { counts: { total: 1 }, waiting: [{ count: 0 }] }],
  });
  await funnel.deleteFunnel();
  await expect(updates.until(() => false)).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('listing takes as many statements for many funnels as for few', async () => {
  const list = `{ funnels { yaml processors {
    columns { name } counts { total } funnel { id } sources { id } consumers { id } waiting { count } } } }`;
  const statements = () => countStatements(() => server.query(list), /"(FunnelEntity|ProcessorEntity|row)"|settled/);
  await funnelOn(server, [rows, big]);
  const forFew = await statements();
  for (let i = 0; i < 10; i++) await funnelOn(server, [rows, big]);
  expect([forFew, await statements()]).toEqual([4, 4]);
});

test('every kind has wording in both languages and a schema', async () => {
  const { processorKinds } = await server.query(
    '{ processorKinds { name type wording settingsSchema defaultBaseUrl } }',
  );
  const wording = { title: expect.any(String), description: expect.any(String) };
  for (const kind of processorKinds) {
    expect(kind).toMatchObject({
      wording: { en: wording, ru: wording },
      settingsSchema: { additionalProperties: false },
    });
  }
  expect(processorKinds.find(({ name }) => name === 'hh-search').defaultBaseUrl).toBe('https://api.hh.ru');
});

describe('examples', () => {
  test('each can be started from', async () => {
    const { examples } = await server.query('{ examples { name description definition } }');
    expect(examples.map(({ name }) => name)).toEqual(['demo', 'email waterfall', 'hh leads']);
    for (const { name, description, definition } of examples) {
      expect(description).toMatch(/^\w.*\.$/);
      expect((await create(`my ${name}`, { example: name })).definition.processors).toEqual(definition.processors);
    }
    await expect(create('none', { example: '../package' })).rejects.toMatchObject({ field: ['example'] });
  });

  test('the demo brings its data, once, and its run gives all four statuses', async () => {
    const demo = await create('demo', { example: 'demo' });
    const file = readFileSync('examples/demo.yaml', 'utf8');
    expect(await apply(file)).toEqual(demo);
    const register = { name: 'register.csv', path: 'examples/demo/register.csv' };
    expect(await importFile(server.db, Number(demo.processors[1].id), register)).toMatchObject({ added: 0 });

    const { processors } = (await apply(file.replace(/packetsPerSecond: \d+/, ''))).definition;
    const funnel = await funnelOn(server, processors, { name: 'demo' });
    expect(await funnel.run()).toMatchObject({ status: 'COMPLETED' });
    const countsOf = async (name: string) =>
      (await funnel.processor(name, 'counts { total created processed error filtered }')).counts;
    const [search, unique, withFinances, leads] = await Promise.all(
      ['search', 'unique', 'withFinances', 'leads'].map(countsOf),
    );
    expect(
      Math.min(search.filtered, unique.error, unique.processed, withFinances.filtered, leads.created),
    ).toBeGreaterThan(10);
    const { packetsPerSecond } = demo.definition.processors.find(({ name }) => name === 'checked');
    expect(Math.round(unique.total / packetsPerSecond)).toBe(15);
    for (const { payload } of await funnel.packets('leads')) {
      expect(payload).toMatchObject({ note: 'made-up company', inn: expect.stringMatching(/^00\d{8}$/) });
    }
  });
});
