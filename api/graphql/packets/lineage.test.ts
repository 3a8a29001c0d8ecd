import { countStatements } from '../../test/count-statements';
import { funnelOn, type ApiFunnel } from '../../test/funnel-api';
import { startTestServer, type TestServer } from '../../test/server';

let server: TestServer;
beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());

const REGISTER = [
  { name: 'Alpha', kind: 'soft', inn: '1', email: 'a@alpha.example' },
  { name: 'Beta', kind: 'soft', inn: '1' },
  { name: 'Gamma', kind: 'soft', inn: '3', email: 'wrong' },
  { name: 'Delta', kind: 'soft', inn: '4' },
  { name: 'Omega', kind: 'metal', inn: '5' },
];
const FILTER =
  '({{email}} IS NOT NULL OR {{queries.vip}} == true) AND NOT {{inn}} == 4 AND ({{inn}} == 0 OR {{inn}} > 0)';

/** Alpha arrives, Beta is a duplicate, Gamma an error, Delta is filtered, and Omega is never found. */
async function leadsFunnel() {
  const funnel = await funnelOn(server, [
    { name: 'register', kind: 'input' },
    { name: 'queries', kind: 'input' },
    { name: 'found', kind: 'table-search', sources: ['queries'], config: { table: 'register', query: '{{query}}' } },
    { name: 'unique', kind: 'dedupe', sources: ['found'], config: { key: '{{inn}}' } },
    { name: 'valid', kind: 'validate', sources: ['unique'], config: { fields: { email: 'email' } } },
    { name: 'leads', kind: 'set', sources: ['valid'], filter: FILTER, config: { fields: { a: '{{name}}!' } } },
  ]);
  await funnel.add('register', REGISTER);
  const [queryId] = await funnel.add('queries', [{ query: 'soft', vip: 'secret' }, { query: 'nothing' }]);
  await funnel.run();
  return Object.assign(funnel, { queryId });
}

const packet = (funnel: ApiFunnel, id: string, fields: string) => funnel.ask(`{ packet(id: ${id}) { ${fields} } }`);
async function named(funnel: ApiFunnel, processor: string, name: string, fields = '') {
  return (await funnel.packets(processor, `id payload ${fields}`)).find(({ payload }) => payload.name === name);
}
const makers = (packets) => packets.map(({ processor }) => processor.name);

test('a packet shows its chain, also across a deleted ancestor', async () => {
  const funnel = await leadsFunnel();
  const fields = `parentId parent { id } chainData run { id } ancestors { processor { name } }
    ancestor(processor: "valid") { id } values(references: ["valid.name", "queries.query", "nope"])`;
  const lead = await named(funnel, 'leads', 'Alpha', fields);
  expect(Object.keys(lead.payload)).toEqual(['name', 'kind', 'inn', 'email', 'a']);
  expect(makers(lead.ancestors)).toEqual(['queries', 'found', 'unique', 'valid']);
  expect(lead).toMatchObject({
    parent: lead.ancestor,
    values: ['Alpha', 'soft', null],
    run: { id: expect.any(String) },
  });
  expect(lead.chainData).toMatchObject({ queries: { query: 'soft' }, leads: lead.payload });

  await funnel.delete('valid', { mode: 'CURRENT_ONLY', packetIds: [lead.parentId] });
  const after = await packet(funnel, lead.id, fields);
  expect(after).toMatchObject({ parentId: lead.parentId, parent: null, ancestor: null, values: [null, 'soft', null] });
  expect(Object.keys(after.chainData)).toEqual(['queries', 'found', 'unique', 'leads']);
  expect(await packet(funnel, lead.parentId, 'id')).toBeNull();
  const below = await packet(funnel, funnel.queryId, 'descendants(processor: "leads") { nodes { id } }');
  expect(below.descendants.nodes).toEqual([{ id: lead.id }]);
});

test('children and descendants are paged', async () => {
  const funnel = await leadsFunnel();
  const page = async (field: string) => {
    const fields = 'totalCount offset edges { node { processor { name } } } pageInfo { hasNextPage endCursor }';
    const { list } = await packet(funnel, funnel.queryId, `list: ${field} { ${fields} }`);
    return { ...list, ...list.pageInfo, makers: makers(list.edges.map(({ node }) => node)) };
  };
  const first = await page('children(first: 3)');
  expect(first).toMatchObject({ totalCount: 4, hasNextPage: true, makers: ['found', 'found', 'found'] });
  const rest = await page(`children(after: "${first.endCursor}")`);
  expect(rest).toMatchObject({ offset: 3, hasNextPage: false, makers: ['found'] });
  expect((await page('descendants')).totalCount).toBe(4 + 3 + 2 + 1);
  await expect(page('descendants(processor: "nope")')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('outcomes give their reasons, and never a deleted value', async () => {
  const funnel = await leadsFunnel();
  const fields = 'status error outcomes { reason duplicateOf { id } failedConditions { condition } }';
  const alpha = await named(funnel, 'found', 'Alpha');
  expect(await named(funnel, 'found', 'Beta', fields)).toMatchObject({
    status: 'FILTERED',
    error: null,
    outcomes: [{ duplicateOf: { id: alpha.id }, reason: expect.stringContaining(alpha.id) }],
  });
  expect(await named(funnel, 'unique', 'Gamma', fields)).toMatchObject({
    status: 'ERROR',
    error: expect.stringContaining('email'),
  });
  const { runs } = await funnel.ask(
    `{ funnel(id: ${funnel.id}) { runs { nodes { steps { errorGroups { cause } } } } } }`,
  );
  const [{ cause }] = runs.nodes[0].steps.flatMap(({ errorGroups }) => errorGroups);
  const failed = `packets(where: {errorCause: ${JSON.stringify(cause)}}) { nodes { payload } }`;
  expect((await funnel.processor('unique', failed)).packets.nodes).toMatchObject([{ payload: { name: 'Gamma' } }]);

  const reason = async () => (await named(funnel, 'valid', 'Delta', fields)).outcomes[0].reason;
  expect(await reason()).toBe(
    'Failed {{email}} IS NOT NULL (email is absent); {{queries.vip}} == true (queries.vip is "secret"); ' +
      'NOT {{inn}} == 4 (inn is "4")',
  );
  await funnel.delete('queries', { mode: 'CURRENT_ONLY', packetIds: [funnel.queryId] });
  expect(await reason()).toContain('(queries.vip is absent)');
});

function tracerOf(funnel: ApiFunnel) {
  return async (text: string, first = 50) => {
    const fields = 'end stoppedAt { name } path { id }';
    const traces = await funnel.ask(
      `{ trace(funnelId: ${funnel.id}, text: "${text}", first: ${first}) { ${fields} } }`,
    );
    return traces.map(({ end, stoppedAt, path }) => `${end} ${stoppedAt?.name ?? '-'} ${path.length}`);
  };
}

test('a record has not arrived while a step has yet to read it, or when it is only in a table', async () => {
  const funnel = await funnelOn(server, [
    { name: 'register', kind: 'input' },
    { name: 'known', kind: 'filter', sources: ['register'], filter: '{{inn}} != 4' },
    { name: 'queries', kind: 'input' },
    { name: 'found', kind: 'table-search', sources: ['queries'], config: { table: 'known', query: '{{query}}' } },
  ]);
  const trace = tracerOf(funnel);
  await funnel.add('register', REGISTER);
  await funnel.add('queries', [{ query: 'soft' }]);
  expect(await trace('Alpha')).toEqual(['WAITING known 1']);
  await funnel.run({ only: 'known' });
  expect(await trace('Alpha')).toEqual(['WAITING found 2']);
  await funnel.run();
  expect(await trace('Alpha')).toEqual(['ARRIVED - 2']);
  expect(await trace('Alpha', 1)).toEqual(['ARRIVED - 2']);
  expect(await trace('Delta')).toEqual(['FILTERED known 1']);
  expect(await trace('Omega')).toEqual(['NO_OUTPUT found 2']);
});

test('a trace tells where each record stopped', async () => {
  const funnel = await leadsFunnel();
  const trace = tracerOf(funnel);
  expect(await trace('ALPHA')).toEqual(['ARRIVED - 5']);
  expect(await trace('soft')).toEqual(['FILTERED unique 2', 'ERROR valid 3', 'FILTERED leads 4', 'ARRIVED - 5']);
  expect(await trace('soft', 2)).toHaveLength(2);
  expect(await trace('nothing')).toEqual(['NO_OUTPUT found 1']);
  expect(await trace('Omega')).toEqual(['NO_OUTPUT found 1']);
  expect(await trace('unheard of')).toEqual([]);

  await funnel.delete('found', { mode: 'CURRENT_ONLY', where: { search: 'Gamma' } });
  expect(await trace('Gamma')).toEqual(['ERROR valid 2']);
  await funnel.delete('valid', { mode: 'WITH_DESCENDANTS', where: { search: 'Alpha' } });
  expect(await trace('Alpha')).toEqual(['DELETED valid 3']);
  await funnel.delete('valid', { mode: 'ALL_OF_PROCESSOR', alsoDownstream: true });
  expect(await trace('Alpha')).toEqual(['WAITING valid 3']);
});

test('the number of SQL statements does not grow with the page', async () => {
  const funnel = await funnelOn(server, [
    { name: 'a', kind: 'input' },
    { name: 'b', kind: 'filter', sources: ['a'] },
    { name: 'c', kind: 'filter', sources: ['b'], filter: '{{odd}} == 1' },
  ]);
  await funnel.add(
    'a',
    Array.from({ length: 200 }, (_, n) => ({ n, odd: n % 2 })),
  );
  await funnel.run();
  const fields = `status error payload chainData stale values(references: ["a.n"]) run { id } processor { name }
    parent { status } ancestors { payload } outcomes { reason } children { totalCount nodes { id } }`;
  const statements = (size: number) =>
    // The worker's housekeeping may come at any time, and reads none of these.
    countStatements(
      () => funnel.processor('b', `packets(first: ${size}) { nodes { ${fields} } }`),
      /from (packet|chunk|outcome_note) |FROM "(processor|run)"/,
    );
  // Batches that start at the same moment may merge, so the count differs with timing. A read for each packet gives 200.
  for (const size of [2, 200]) expect(await statements(size)).toBeLessThanOrEqual(40);
});
