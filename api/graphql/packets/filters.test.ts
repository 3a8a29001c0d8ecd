import { rows, validFilters } from '../../test/filter-cases';
import { funnelOn, type ApiFunnel } from '../../test/funnel-api';
import { startTestServer, type TestServer } from '../../test/server';

let server: TestServer;
let funnel: ApiFunnel;

beforeAll(async () => {
  server = await startTestServer();
  funnel = await funnelOn(server, [
    { name: 'search', kind: 'input' },
    { name: 'enrichment', kind: 'set', sources: ['search'], config: { fields: { checked: 'yes', region: '' } } },
    ...validFilters.map(([filter], index) => ({
      name: `case ${index}`,
      kind: 'filter',
      sources: ['enrichment'],
      filter,
    })),
  ]);
  await funnel.add('search', rows);
  await funnel.run();
});
afterAll(() => server.close());

test.each(validFilters.map(([filter, passes], index) => ({ filter, passes, index })))(
  '$filter passes $passes, in a run and in a table',
  async ({ filter, passes, index }) => {
    expect(await funnel.values(`case ${index}`, 'n')).toEqual(passes);
    const table = `packets(where: {filter: ${JSON.stringify(filter)}}) { nodes { payload } }`;
    expect((await funnel.processor('enrichment', table)).packets.nodes.map(({ payload }) => payload.n)).toEqual(passes);
  },
);

test('every filtered packet has a failed condition to show', async () => {
  const packets = await funnel.packets('enrichment', 'outcomes { status failedConditions { condition } }');
  for (const { outcomes } of packets) {
    expect(outcomes).toHaveLength(validFilters.length);
    for (const { status, failedConditions } of outcomes)
      expect(failedConditions.length > 0).toBe(status === 'FILTERED');
  }
});

describe('help for editors', () => {
  const help = (field: string, args: string, selection = '', source = 'enrichment') =>
    funnel.ask(`{ ${field}(funnelId: ${funnel.id}, sourceIds: [${funnel.ids[source]}] ${args}) ${selection} }`);

  test("validateFilter reads the filter on the processor's sources", async () => {
    const validate = (expression: string) =>
      funnel.ask(
        `{ validateFilter(processorId: ${funnel.ids.enrichment}, expression: "${expression}") { code position } }`,
      );
    expect(await validate('{{search.inn}} IS NULL')).toEqual([]);
    expect(await validate('{{enrichment.inn}} IS NULL')).toEqual([{ code: 'NOT_UPSTREAM', position: 0 }]);
  });

  test('a filter is previewed with counts, samples and hints', async () => {
    const selection = `{ total passing sampled problems { code } hints { params }
      passingSamples { values(references: ["n"]) } failingSamples { id } }`;
    expect(await help('previewFilter', 'expression: "{{n}} > 3 OR {{iin}} == 1"', selection)).toMatchObject({
      total: 4,
      passing: 1,
      sampled: false,
      hints: [{ params: { field: 'iin' } }],
      passingSamples: [{ values: [4] }],
      failingSamples: { length: 3 },
    });
    expect((await help('previewFilter', 'expression: "{{n}}"', selection)).problems).toEqual([
      { code: 'MISSING_OPERATOR' },
    ]);
  });

  test('a template is shown on a packet that has its fields', async () => {
    const preview = await help(
      'previewTemplate',
      'template: "{{phone}}, {{search.region}}"',
      '{ result packet { id } }',
    );
    expect(preview).toEqual({ result: '+7 900 000-00-02, Татарстан', packet: { id: expect.any(String) } });
    expect((await help('previewTemplate', 'template: "plain"', '{ result }')).result).toBe('plain');
  });

  test('fields and frequent values are offered', async () => {
    const fields = await help('availableFields', '');
    expect(fields.slice(0, 2)).toEqual(['n', 'companyName']);
    expect(fields).toEqual(expect.arrayContaining(['checked', 'search.region']));
    expect(fields).not.toContain('search.checked');
    expect(await help('frequentValues', 'reference: "search.region"', '{ value count }')).toEqual([
      { value: 'Москва', count: 2 },
      { value: 'Татарстан', count: 1 },
    ]);
    expect(await help('frequentValues', 'reference: "tags"', '{ value }')).toEqual([
      { value: 'b2b' },
      { value: 'saas' },
    ]);
  });
});
