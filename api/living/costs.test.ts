import sql from 'sql-template-tag';
import { saveConnection } from '../outbound/connections';
import { funnelOn, type ApiFunnel } from '../test/funnel-api';
import { enrichStep, searchStep, usePricedService, type PricedService } from '../test/priced-service';
import type { TestServer } from '../test/server';
import { mockService } from '../test/services/mock-service';
import { AI_KEY, completion, openAiApi } from '../test/services/openai';

let server: TestServer;
let service: PricedService;
usePricedService((...started) => ([server, service] = started));

/** Each query finds two companies. Both are enriched, and the first becomes a lead. */
async function searchFunnel(queries: object[]) {
  const funnel = await funnelOn(server, [
    { name: 'queries', kind: 'input' },
    { name: 'register', kind: 'input' },
    searchStep('search', 'queries'),
    enrichStep('enriched', 'search'),
    {
      name: 'leads',
      kind: 'lookup',
      sources: ['enriched'],
      filter: '{{rank}} == 1',
      config: { table: 'register', match: { name: '{{name}}' } },
    },
  ]);
  await funnel.add('register', [{ name: 'no lead' }]);
  return { ...funnel, queryIds: await funnel.add('queries', queries) };
}

describe('the yield report', () => {
  const ROW = 'origin packet { id } reached calls cost leads costPerLead';
  const reportOf = (funnel: ApiFunnel, args = '') =>
    funnel.ask(`{ yieldReport(funnelId: ${funnel.id} ${args}) {
      processors { name } originCount rows { ${ROW} } total { ${ROW} } } }`);

  test('gives each root its records and costs, with the branches that were filtered or deleted', async () => {
    const funnel = await searchFunnel([{ query: 'a' }, { query: 'b' }, { query: 'c' }]);
    await funnel.run();
    await funnel.delete('search', { mode: 'WITH_DESCENDANTS', where: { search: 'a1' } });
    await funnel.delete('queries', { mode: 'CURRENT_ONLY', where: { search: 'c' } });

    const spent = { reached: [1, 2, 2, 1], calls: 3, cost: 0.3 };
    expect(await reportOf(funnel)).toEqual({
      processors: ['queries', 'search', 'enriched', 'leads'].map((name) => ({ name })),
      originCount: 3,
      rows: [
        { origin: 'b', packet: { id: funnel.queryIds[1] }, ...spent, leads: 1, costPerLead: 0.3 },
        { origin: null, packet: null, ...spent, leads: 1, costPerLead: 0.3 },
        { origin: 'a', packet: { id: funnel.queryIds[0] }, ...spent, leads: 0, costPerLead: null },
      ],
      total: { origin: null, packet: null, reached: [3, 6, 6, 3], calls: 9, cost: 0.9, leads: 2, costPerLead: 0.45 },
    });
  });

  test("groups by a field's value, whatever its letter case", async () => {
    const cities = { d: 'Тверь', e: 'тверь', f: 'Омск' };
    const funnel = await searchFunnel(Object.entries(cities).map(([query, city]) => ({ query, city })));
    await funnel.run();
    expect((await reportOf(funnel, 'by: "queries.city"')).rows).toMatchObject([
      { origin: 'Тверь', reached: [2, 4, 4, 2], cost: 0.6, leads: 2 },
      { origin: 'Омск', reached: [1, 2, 2, 1], cost: 0.3, leads: 1 },
    ]);
    // The searches were paid for before any record had a rank.
    expect((await reportOf(funnel, 'by: "rank"')).rows).toMatchObject([
      { origin: '1', reached: [0, 3, 3, 3], cost: 0.3 },
      { origin: '2', reached: [0, 3, 3, 0], cost: 0.3 },
      { origin: null, reached: [3, 0, 0, 0], cost: 0.3 },
    ]);
    for (const by of ['nothing', 'queries.rank']) {
      await expect(reportOf(funnel, `by: "${by}"`)).rejects.toMatchObject({ code: 'UNKNOWN_FIELD' });
    }
  });

  test('adds up to the ledger after clearings, reruns and the deletion of a step', async () => {
    const funnel = await searchFunnel([{ query: 'g' }, { query: 'h' }, { query: 'i' }]);
    await funnel.run();
    await funnel.clearResults();
    await funnel.run();
    expect((await reportOf(funnel)).total.reached).toEqual([3, 6, 6, 3]);
    await funnel.delete('enriched', { mode: 'ALL_OF_PROCESSOR', alsoDownstream: true, purgeCache: true });
    await funnel.run();
    await funnel.delete('queries', { mode: 'WITH_DESCENDANTS', where: { search: 'h' } });
    await funnel.deleteProcessor('leads');
    await funnel.deleteProcessor('enriched');

    const [ledger] = await server.db.rows(sql`
      select count(*) filter (where not cached) as calls, sum(cost)::float8 as cost
      from ledger join run on run.id = run_id where funnel_id = ${funnel.id}`);
    expect(ledger).toEqual({ calls: 15, cost: 1.5 });
    expect((await reportOf(funnel)).rows.map(({ cost }) => cost)).toEqual([0.5, 0.5, 0.5]);
    for (const args of ['first: 1', 'by: "query"', 'by: "search.rank"']) {
      expect((await reportOf(funnel, args)).total).toMatchObject(ledger);
    }
  });

  test('is exported whole, with a root called by its first three values', async () => {
    const funnel = await searchFunnel([{ query: 'm', blank: ' ', city: 'Омск', size: 3, more: 'x' }, { query: 'n' }]);
    await funnel.run();
    await funnel.delete('leads', { mode: 'CURRENT_ONLY', where: { search: 'm1' } });
    const exported = (query: string) => server.fetch(`/api/funnels/${funnel.id}/yield?${query}`);
    const spent = { queries: 1, search: 2, enriched: 2, leads: 1, calls: 3, cost: 0.3 };
    expect(await (await exported('format=json')).json()).toEqual([
      { origin: 'n', ...spent, _leads: 1, costPerLead: 0.3 },
      { origin: 'm · Омск · 3', ...spent, _leads: 0, costPerLead: null },
    ]);
    expect((await exported('format=csv&by=nothing')).status).toBe(400);
  });

  test('of an empty funnel is empty', async () => {
    const report = await reportOf(await funnelOn(server, [{ name: 'rows', kind: 'input' }]));
    expect(report).toMatchObject({ rows: [], originCount: 0, total: { cost: 0, leads: 0, reached: [] } });
  });
});

describe('the estimate', () => {
  const estimateOf = (funnel: ApiFunnel, args = '') =>
    funnel.ask(`{ estimate(funnelId: ${funnel.id} ${args}) { waiting passing inputs calls tokens cost } }`);

  test('is unknown at first, and then foretells a run from the earlier ones', async () => {
    const funnel = await searchFunnel([{ query: 'j' }, { query: 'k' }, { query: 'l' }]);
    expect(await estimateOf(funnel)).toMatchObject([
      { waiting: 3, inputs: 3, calls: null, cost: null },
      { waiting: 0, inputs: null, calls: null, cost: null },
      { inputs: null, calls: 0, cost: 0 },
    ]);

    await funnel.run({ only: 'search', maxPackets: 1 });
    await funnel.run({ only: 'enriched' });
    await funnel.run({ only: 'leads' });
    expect(await estimateOf(funnel)).toMatchObject([
      { waiting: 2, inputs: 2, calls: 2, cost: 0.2 },
      { waiting: 0, inputs: 4, calls: 4, cost: 0.4 },
      { inputs: 2, calls: 0 },
    ]);
    expect(await estimateOf(funnel, 'maxPackets: 1')).toMatchObject([{ calls: 1 }, { calls: 1 }, { calls: 0 }]);
    expect(await estimateOf(funnel, `searchAgain: true processorId: ${funnel.ids.search}`)).toMatchObject([
      { calls: 3 },
    ]);
    service.takeAsked();
    await funnel.run();
    expect(service.takeAsked()).toHaveLength(6);
  });

  test("counts tokens at today's prices, and no call for inputs that fail the filter or `when`", async () => {
    const model = await mockService(openAiApi(() => completion('Fine')));
    const connection = { name: 'model', baseUrl: model.url, secret: AI_KEY };
    await saveConnection(server.services, connection);
    const config = { connection: 'model', model: 'any', prompt: 'Rate {{n}}' };
    const funnel = await funnelOn(server, [
      { name: 'rows', kind: 'input' },
      { name: 'rated', kind: 'ai', sources: ['rows'], filter: '{{n}} < 5', when: '{{n}} != 2', config },
    ]);
    await funnel.add('rows', [{ n: 1 }, { n: 2 }, { n: 3 }, { n: 4 }, { n: 5 }]);
    await funnel.run({ maxPackets: 1 }).finally(model.close);

    await saveConnection(server.services, {
      ...connection,
      pricePerMillionTokensIn: 1000,
      pricePerMillionTokensOut: 2000,
    });
    expect(await estimateOf(funnel)).toEqual([{ waiting: 4, passing: 3, inputs: 3, calls: 2, tokens: 80, cost: 0.1 }]);

    // A million long prompts come to more than a GraphQL Int holds.
    await server.db.rows(
      sql`update ledger set tokens_in = 2e9, tokens_out = 0 where processor_id = ${funnel.ids.rated}`,
    );
    expect(await estimateOf(funnel)).toMatchObject([{ tokens: 4e9 }]);
  });
});
