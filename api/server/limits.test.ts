import { getIntrospectionQuery } from 'graphql';
import { LIMITS } from '../core/limits';
import { startCappedServer } from '../test/capped-server';
import { openRawSocket } from '../test/raw-socket';
import { createSampleFunnel } from '../test/sample-funnel';

let server: Awaited<ReturnType<typeof startCappedServer>>;
let sample: Awaited<ReturnType<typeof createSampleFunnel>>;

beforeAll(async () => {
  // The largest query here, refused in time, keeps about 280 MB alive, and the garbage collector needs room beside that.
  server = await startCappedServer(450);
  const rows = Array.from({ length: 1000 }, (_, n) => ({ n, text: 'x'.repeat(2000) }));
  sample = await createSampleFunnel(server, rows);
});

afterAll(() => server.close());

const page = (fields: string, id = sample.inputId) =>
  `{ processor(id: ${id}) { packets(first: 1000) { nodes { ${fields} } } } }`;
const nest = (open: string, times: number, close = '}') => `${open.repeat(times)} id ${close.repeat(times)}`;
const aliases = (field: string, times: number) => Array.from({ length: times }, (_, n) => `a${n}: ${field}`).join(' ');
const post = (body: string) =>
  server.fetch('/graphql', { method: 'POST', body, headers: { 'content-type': 'application/json' } });

describe.each([
  ['HTTP', (query: string, variables = {}) => server.query(query, variables)],
  ['WebSocket', (query: string, variables = {}) => server.subscribe(query, variables).next()],
])('over %s', (_transport, ask) => {
  test('introspection passes', async () => {
    expect((await ask(getIntrospectionQuery())).__schema.queryType.name).toBe('Query');
  });

  test('a full page with its lineage passes', async () => {
    const packet = 'id payload status error createdAt processor { id name }';
    const lineage = `ancestors { ${packet} } children { totalCount nodes { ${packet} } } outcomes { status reason }`;
    expect((await ask(page(`${packet} chainData ${lineage}`))).processor.packets.nodes).toHaveLength(1000);
  });

  test.each([
    ['QUERY_TOO_DEEP', () => `{ packet(id: 1) { ${nest('parent { ', LIMITS.queryDepth + 1)} } }`],
    ['QUERY_TOO_COSTLY', () => page(nest('children { nodes { ', 2, '} }'))],
    ['REPLY_TOO_LARGE', () => page(aliases('payload', 500))],
    ['REPLY_TOO_LARGE', () => page(aliases('payload', 80))],
    ['REPLY_TOO_LARGE', () => page(aliases('processor { id name }', 150))],
    ['BAD_PAGE_SIZE', () => page('id').replace('1000', String(LIMITS.pageSize + 1))],
  ])('%s', async (code, query) => {
    await expect(ask(query())).rejects.toMatchObject({ code });
  });

  test.each([
    ['TOO_MANY_PACKETS', () => Array(50 * LIMITS.packetsPerAdd).fill({})],
    ['PAYLOAD_TOO_LARGE', () => [{ text: 'x'.repeat(20 * LIMITS.payloadBytes) }]],
    ['PAYLOAD_TOO_DEEP', () => [{ deep: JSON.parse(`${'['.repeat(1000)}${']'.repeat(1000)}`) }]],
    ['TOO_MANY_COLUMNS', () => [Object.fromEntries(Array.from({ length: 50_000 }, (_, n) => [`f${n}`, n]))]],
  ])('%s', async (code, payloads) => {
    const query = `mutation ($p: [JSON!]!) { addPackets(processorId: ${sample.inputId}, payloads: $p) { userErrors { code } } }`;
    expect((await ask(query, { p: payloads() })).addPackets.userErrors).toEqual([{ code }]);
  });

  test.each([
    ['long', /longer/, '{{n}} == 1 OR '.repeat(500_000)],
    ['deep', /nested|deep/, '('.repeat(10_000)],
  ])('a filter that is too %s is refused', async (_how, message, filter) => {
    const query = `query ($filter: String) { processor(id: ${sample.inputId}) { packets(where: { filter: $filter }) { totalCount } } }`;
    await expect(ask(query, { filter })).rejects.toThrow(message);
  });

  test('a page size in a variable counts too', async () => {
    const query = `query ($n: Int) ${page('children(first: $n) { nodes { id status error } }')}`;
    await expect(ask(query, { n: 1000 })).rejects.toMatchObject({ code: 'QUERY_TOO_COSTLY' });
    await expect(ask(query, { n: 10 })).resolves.toHaveProperty('processor');
  });

  test('a very long query is refused', async () => {
    await expect(ask(`{ viewer { ${'name '.repeat(100_000)} } }`)).rejects.toThrow(/5000 tokens/);
  });

  test('fragments that double at each step are refused', async () => {
    const fragments = Array.from({ length: 40 }, (_, n) => `fragment F${n} on Viewer { ...F${n + 1} ...F${n + 1} }`);
    const query = `{ viewer { ...F0 } } ${fragments.join(' ')} fragment F40 on Viewer { name }`;
    await expect(ask(query)).rejects.toThrow(/fragment reuse|number of nodes/);
  });

  test('a literal past 2^53 is refused, not rounded', async () => {
    const query = 'mutation { addPackets(processorId: 1, payloads: [{ id: 9007199254740993 }]) { added } }';
    await expect(ask(query)).rejects.toThrow(/9007199254740993 is too large/);
  });
});

test('lists that are longer than the cost assumed are stopped as they grow', async () => {
  const processors = Array.from({ length: 100 }, (_, n) => ({ name: `p${n}`, kind: 'input' }));
  const { applyFunnel } = await server.query('mutation ($d: JSON!) { applyFunnel(definition: $d) { funnel { id } } }', {
    d: { name: 'Wide', processors },
  });
  const query = `{ funnel(id: ${applyFunnel.funnel.id}) { ${nest('processors { funnel { ', 5, '} }')} } }`;
  await expect(server.query(query)).rejects.toMatchObject({ code: 'REPLY_TOO_LARGE' });
});

test('payloads that are too large together are not read to their end, nor at all unless they are asked for', async () => {
  const { inputId } = await createSampleFunnel(server, Array(400).fill({}));
  await server.db.orm.query(`
    with large as (select jsonb_build_object('text', repeat('x', 990000)) payload)
    update packet set payload = large.payload from large where id >> 32 = ${inputId}`);
  await expect(server.query(page('payload', inputId))).rejects.toMatchObject({ code: 'REPLY_TOO_LARGE' });
  expect((await server.query(page('id status', inputId))).processor.packets.nodes).toHaveLength(400);

  const payload = { text: 'x'.repeat(990_000) };
  const { processor } = await server.query(page('payload chainData', inputId).replace('1000', '2'));
  expect(processor.packets.nodes).toEqual(Array(2).fill({ payload, chainData: { leads: payload } }));
});

test('an integer past 2^53 in a variable keeps its digits, on both transports', async () => {
  const { inputId } = await createSampleFunnel(server);
  const query = `mutation ($p: [JSON!]!) { addPackets(processorId: ${inputId}, payloads: $p) { added } }`;
  const operation = `{"query": "${query}", "variables": {"p": [{"big": 9007199254740993, "small": 5, "pi": 3.14159265358979323846}]}}`;
  await post(operation);
  const { socket, next } = await openRawSocket(server.url, server.token);
  socket.send(`{"type": "subscribe", "id": "1", "payload": ${operation}}`);
  await next();

  const payload = { big: '9007199254740993', small: 5, pi: Math.PI };
  expect((await server.query(page('payload', inputId))).processor.packets.nodes).toEqual([{ payload }, { payload }]);
});

test('an oversized or broken request gets a clear refusal', async () => {
  const oversized = ' '.repeat(LIMITS.requestBytes + 1);
  const crowded = `[${'{},'.repeat(10_000_000)}{}]`;
  const answers = [await post(oversized), await post(crowded), await post('{"query": ')];
  expect(answers.map(({ status }) => status)).toEqual([413, 413, 400]);
  expect((await answers[0].json()).errors[0].extensions.code).toBe('REQUEST_TOO_LARGE');

  for (const [message, code] of [
    [oversized, 1009],
    [crowded, 1009],
    ['{"type": ', 4400],
  ] as const) {
    const { socket, closed } = await openRawSocket(server.url, server.token);
    socket.send(message);
    expect(await closed).toBe(code);
  }
});

test('a socket holds a limited number of subscriptions', async () => {
  const { start, next } = await openRawSocket(server.url, server.token);
  const query = `subscription { funnelUpdated(id: ${sample.funnelId}) { id } }`;
  for (let id = 0; id < LIMITS.subscriptionsPerClient; id++) start(`${id}`, query);
  for (let id = 0; id < LIMITS.subscriptionsPerClient; id++) expect((await next()).type).toBe('next');
  start('one more', query);
  expect(await next()).toMatchObject({ id: 'one more', payload: [{ extensions: { code: 'TOO_MANY_SUBSCRIPTIONS' } }] });
});

test('a subscriber that stops reading is not buffered for, and misses nothing', async () => {
  const { inputId, add } = await createSampleFunnel(server);
  const { packetChanges } = await server.query(`{ packetChanges(processorId: ${inputId}) { cursor } }`);
  const { socket, start, next } = await openRawSocket(server.url, server.token);
  socket.pause();
  const changes = `packetStatusChanged(processorId: ${inputId}, after: "${packetChanges.cursor}")`;
  start('1', `subscription { ${changes} { packets { id ${aliases('payload', 20)} } } }`);

  // The first message, of 20 MB, is more than the network's buffers take.
  await add([{ text: 'x'.repeat(990_000) }]);
  for (let n = 0; n < 20; n++) await add([{ n }]);

  socket.resume();
  const sizes = [];
  while (sizes.reduce((sum, size) => sum + size, 0) < 21) {
    sizes.push((await next()).payload.data.packetStatusChanged.packets.length);
  }
  // What happened meanwhile was read only now, and so comes together and not change by change.
  expect(sizes.length).toBeLessThanOrEqual(3);
});
