import { LIMITS } from '../../core/limits';
import { funnelOn, type ApiFunnel } from '../../test/funnel-api';
import { startTestServer, type TestServer } from '../../test/server';

let server: TestServer;
let funnel: ApiFunnel;
beforeAll(async () => (server = await startTestServer({ worker: false })));
afterAll(() => server.close());
beforeEach(async () => {
  funnel = await funnelOn(server, [
    { name: 'rows', kind: 'input' },
    { name: 'other', kind: 'input' },
    { name: 'kept', kind: 'filter', sources: ['rows'] },
  ]);
});

async function table() {
  const { columns, counts } = await funnel.processor('rows', 'columns { name } counts { total }');
  return { columns: columns.map(({ name }) => name), counts };
}
const nested = (depth: number) => (depth === 0 ? 1 : { a: nested(depth - 1) });
const fieldsOf = (count: number, prefix: string) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [prefix + n, n]));

test('packets are stored in order, and columns are kept in the order first seen', async () => {
  const payloads = [{ zeta: 1, alpha: [{ b: null }] }, {}, { beta: 'ё', zeta: 2 }];
  const ids = await funnel.add('rows', payloads);
  expect(await funnel.packets('rows')).toEqual(ids.map((id, n) => ({ id, payload: payloads[n], status: 'CREATED' })));
  expect(await funnel.add('rows', [])).toEqual([]);
  expect(await table()).toEqual({ columns: ['zeta', 'alpha', 'beta'], counts: { total: 3 } });
});

test('text that jsonb would refuse is stored without its NUL', async () => {
  await funnel.add('rows', [{ 'a\0': 'b\0c\ud800' }]);
  expect(await funnel.values('rows', 'a')).toEqual(['bc\uFFFD']);
  expect((await table()).columns).toEqual(['a']);
});

test('an integer that JavaScript would round keeps its digits', async () => {
  const query = `mutation ($payloads: [JSON!]!) { addPackets(processorId: ${funnel.ids.rows}, payloads: $payloads) { added } }`;
  const body = `{"query": "${query}", "variables": {"payloads": [{"account": 40702810900000000001}]}}`;
  await server.fetch('/graphql', { method: 'POST', headers: { 'content-type': 'application/json' }, body });
  expect(await funnel.values('rows', 'account')).toEqual(['40702810900000000001']);
});

test('calls at the same time get ids of their own', async () => {
  const calls = await Promise.all([0, 1, 2, 3, 4].map((call) => funnel.add('rows', [{ call }, { call }])));
  const stored = new Map((await funnel.packets('rows')).map(({ id, payload }) => [id, payload.call]));
  expect(calls.flat().map((id) => stored.get(id))).toEqual([0, 0, 1, 1, 2, 2, 3, 3, 4, 4]);
});

test('a repeated key adds nothing and gives the first ids, also when both calls come at once', async () => {
  const [first, second] = await Promise.all([
    funnel.add('rows', [{ a: 1, b: 2 }], 'order-17'),
    funnel.add('rows', [{ b: 2, a: 1 }], 'order-17'),
  ]);
  expect(second).toEqual(first);
  await expect(funnel.add('rows', [{ a: 2 }], 'order-17')).rejects.toMatchObject({ code: 'KEY_REUSED' });
  expect((await table()).counts.total).toBe(1);
  expect(await funnel.add('other', [{ a: 2 }], 'order-17')).not.toEqual(first);
});

test('clearing a processor frees its keys', async () => {
  await funnel.add('rows', [{ a: 1 }], 'order-17');
  await funnel.delete('rows', { mode: 'ALL_OF_PROCESSOR' });
  const [id] = await funnel.add('rows', [{ a: 1 }], 'order-17');
  expect(await funnel.packets('rows', 'id')).toEqual([{ id }]);
});

test.each([
  ['NOT_AN_OBJECT', ['text']],
  ['NOT_AN_OBJECT', [[{ a: 1 }]]],
  ['PAYLOAD_TOO_LARGE', [{ a: 'я'.repeat(LIMITS.payloadBytes / 2) }]],
  ['PAYLOAD_TOO_DEEP', [nested(LIMITS.payloadNesting + 1)]],
  ['TOO_MANY_PACKETS', Array(LIMITS.packetsPerAdd).fill({})],
  ['TOO_MANY_COLUMNS', [fieldsOf(LIMITS.columnsPerProcessor / 2, 'a'), fieldsOf(LIMITS.columnsPerProcessor / 2, 'b')]],
])('a call refused with %s stores nothing, and does not use up its key', async (code, payloads) => {
  await expect(funnel.add('rows', [{ fine: 1 }, ...payloads], 'key')).rejects.toMatchObject({ code });
  expect(await table()).toEqual({ columns: [], counts: { total: 0 } });
  expect(await funnel.add('rows', [nested(LIMITS.payloadNesting)], 'key')).toHaveLength(1);
});

test('only an input processor takes packets', async () => {
  await expect(funnel.add('kept', [{}])).rejects.toMatchObject({ code: 'NOT_AN_INPUT' });
  funnel.ids.unknown = '99999999999';
  await expect(funnel.add('unknown', [{}])).rejects.toMatchObject({ code: 'NOT_FOUND' });
});
