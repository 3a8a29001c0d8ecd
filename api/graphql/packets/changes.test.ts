import sql from 'sql-template-tag';
import { countStatements } from '../../test/count-statements';
import { funnelOn } from '../../test/funnel-api';
import { startTestServer, type TestServer } from '../../test/server';

let server: TestServer;
beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());

const MESSAGE = '{ cursor reset deletedIds packets { id status payload } }';
const rowsOf = (count: number) => Array.from({ length: count }, (_, n) => ({ n }));

async function watched() {
  const funnel = await funnelOn(server, [
    { name: 'rows', kind: 'input' },
    { name: 'kept', kind: 'filter', sources: ['rows'], filter: '{{n}} > 0' },
  ]);
  const processorId = funnel.ids.rows;
  return {
    ...funnel,
    now: async () => (await funnel.processor('rows', 'packets { changesCursor }')).packets.changesCursor,
    poll: (after?: string) =>
      funnel.ask(`query ($after: String) { packetChanges(processorId: ${processorId}, after: $after) ${MESSAGE} }`, {
        after,
      }),
    watch(after: string, ids?: string[]) {
      const { next, stop } = server.subscribe(
        `subscription ($after: String, $ids: [ID!]) {
          packetStatusChanged(processorId: ${processorId}, after: $after, ids: $ids) ${MESSAGE} }`,
        { after, ids },
      );
      return { stop, next: async () => (await next())?.packetStatusChanged };
    },
  };
}

test('a subscriber sees packets appear, change and go, and a reset when they are cleared', async () => {
  const funnel = await watched();
  const feed = funnel.watch(await funnel.now());
  const ids = await funnel.add('rows', rowsOf(2));
  expect((await feed.next()).packets).toEqual(ids.map((id, n) => ({ id, status: 'CREATED', payload: { n } })));
  await funnel.run();
  expect((await feed.next()).packets).toMatchObject([{ status: 'FILTERED' }, { status: 'PROCESSED' }]);
  await funnel.delete('rows', { mode: 'CURRENT_ONLY', packetIds: [ids[0]] });
  expect(await feed.next()).toMatchObject({ packets: [], deletedIds: [ids[0]], reset: false });
  await funnel.delete('rows', { mode: 'ALL_OF_PROCESSOR' });
  expect(await feed.next()).toMatchObject({ packets: [], reset: true });
  const [id] = await funnel.add('rows', rowsOf(1));
  expect(await feed.next()).toMatchObject({ packets: [{ id }], reset: false });
});

test('a subscriber that reconnects after every message misses nothing', async () => {
  const funnel = await watched();
  let cursor = await funnel.now();
  const ids = [...(await funnel.add('rows', rowsOf(700))), ...(await funnel.add('rows', rowsOf(400)))];
  const messages = [];
  while (messages.flat().length < ids.length) {
    const feed = funnel.watch(cursor);
    const message = await feed.next();
    await feed.stop();
    expect(await funnel.poll(cursor)).toEqual(message);
    messages.push(message.packets.map(({ id }) => id));
    cursor = message.cursor;
  }
  expect(messages.map(({ length }) => length)).toEqual([500, 500, 100]);
  expect(messages.flat()).toEqual(ids);
  expect(await funnel.poll(cursor)).toEqual({ cursor, packets: [], deletedIds: [], reset: false });
  expect((await funnel.poll()).cursor).toBe(cursor);
});

test('a replica built from the feed during a run ends up equal to the table', async () => {
  const funnel = await watched();
  await funnel.edit('kept', { packetsPerSecond: 1000 });
  const feed = funnel.watch(await funnel.now());
  await funnel.add('rows', rowsOf(600));
  const running = funnel.run();
  const replica = new Map();
  while (replica.size < 600 || [...replica.values()].some(({ status }) => status === 'CREATED')) {
    for (const packet of (await feed.next()).packets) replica.set(packet.id, packet);
  }
  await running;
  expect([...replica.values()]).toEqual(await funnel.packets('rows'));
});

test('an old cursor gives a reset, and a foreign one an error', async () => {
  const [funnel, other] = [await watched(), await watched()];
  const old = await funnel.now();
  await funnel.add('rows', rowsOf(1));
  await server.db.rows(sql`delete from packet_event where processor_id = ${funnel.ids.rows}`);
  expect(await funnel.watch(old).next()).toMatchObject({ reset: true, cursor: await funnel.now() });
  await expect(other.poll(old)).rejects.toMatchObject({ code: 'BAD_CURSOR' });
  await expect(other.watch('nonsense').next()).rejects.toMatchObject({ code: 'BAD_CURSOR' });
});

test('the subscription ends with a reset when its funnel is deleted', async () => {
  const funnel = await watched();
  const feed = funnel.watch(await funnel.now());
  await funnel.add('rows', rowsOf(1));
  await feed.next();
  await funnel.deleteFunnel();
  expect(await feed.next()).toMatchObject({ reset: true });
  expect(await feed.next()).toBeUndefined();
});

test('subscribers get only their ids, and share their reads', async () => {
  const funnel = await watched();
  const start = await funnel.now();
  const ids = await funnel.add('rows', rowsOf(40));
  const feeds = ids.slice(0, 30).map((id) => funnel.watch(start, [ids[39], id]));
  await Promise.all(feeds.map((feed) => feed.next()));

  let messages;
  const reads = await countStatements(async () => {
    await funnel.run();
    messages = await Promise.all(feeds.map((feed) => feed.next()));
  }, /as head from|from packet_event|as letters|parent_id as "parentId"/);
  expect(messages.map(({ packets }) => packets.map(({ id }) => id))).toEqual(
    ids.slice(0, 30).map((id) => [id, ids[39]]),
  );
  expect(reads).toBeLessThan(10);
});

test("subscribers who differ only in a fragment's arguments each get their own reply", async () => {
  const funnel = await watched();
  const query = `subscription ($after: String, $references: [String!]!) {
    packetStatusChanged(processorId: ${funnel.ids.rows}, after: $after) { packets { ...Row } } }
    fragment Row on Packet { values(references: $references) }`;
  const after = await funnel.now();
  const feeds = ['a', 'b'].map((field) => server.subscribe(query, { after, references: [field] }));
  // Both are listening by the second change, and so share its round.
  for (const n of [1, 2]) {
    await funnel.add('rows', [{ a: n, b: -n }]);
    const messages = await Promise.all(feeds.map((feed) => feed.next()));
    expect(messages.map(({ packetStatusChanged }) => packetStatusChanged.packets[0].values)).toEqual([[n], [-n]]);
  }
});

test("one subscriber's mistake costs no other a message", async () => {
  const funnel = await watched();
  const after = await funnel.now();
  const query = (reference: string) => `subscription {
    packetStatusChanged(processorId: ${funnel.ids.rows}, after: "${after}") { packets { values(references: ["${reference}"]) } } }`;
  const [wrong, right] = ['kept.n', 'n'].map((reference) => server.subscribe(query(reference)));
  for (const n of [1, 2]) {
    await funnel.add('rows', [{ n }]);
    await expect(wrong.next()).rejects.toMatchObject({ code: 'NOT_UPSTREAM' });
    expect((await right.next()).packetStatusChanged.packets).toEqual([{ values: [n] }]);
  }
});
