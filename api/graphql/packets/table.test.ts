import sql from 'sql-template-tag';
import { LARGE_TABLE } from '../../packets/selection';
import { buildSearchText, pruneSearchTexts } from '../../packets/search-text';
import { funnelOn, type ApiFunnel } from '../../test/funnel-api';
import { startTestServer, type TestServer } from '../../test/server';

let server: TestServer;
beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());

const TABLE = `query ($id: ID!, $where: PacketWhere, $orderBy: PacketOrder, $first: Int, $after: String, $last: Int,
  $before: String) { processor(id: $id) {
    packets(where: $where, orderBy: $orderBy, first: $first, after: $after, last: $last, before: $before) {
      nodes { id payload createdAt } totalCount offset pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } } }`;

async function page(funnel: ApiFunnel, args = {}, name = 'rows') {
  const { packets } = await funnel.ask(TABLE, { id: funnel.ids[name], ...args });
  return { ...packets, ...packets.pageInfo, ns: packets.nodes.map(({ payload }) => payload.n) };
}

async function tableOf(payloads: object[], filter = '{{n}} > 1') {
  const funnel = await funnelOn(server, [
    { name: 'rows', kind: 'input' },
    { name: 'kept', kind: 'filter', sources: ['rows'], filter },
  ]);
  const ids = await funnel.add(
    'rows',
    payloads.map((payload, n) => ({ n, ...payload })),
  );
  return Object.assign(funnel, { packetIds: ids });
}

/** Pages through the view in both directions, and expects these rows with right offsets and flags. */
async function expectPaging(funnel: ApiFunnel, view: object, size: number, expected: number[]) {
  for (const backward of [false, true]) {
    let seen = 0;
    for (let cursor, more = true; more;) {
      const args = backward ? { last: size, before: cursor } : { first: size, after: cursor };
      const got = await page(funnel, { ...view, ...args });
      const length = Math.min(size, expected.length - seen);
      const offset = backward ? expected.length - seen - length : seen;
      expect(got).toMatchObject({
        ns: expected.slice(offset, offset + length),
        offset,
        totalCount: expected.length,
        hasPreviousPage: offset > 0,
        hasNextPage: offset + length < expected.length,
      });
      seen += length;
      [cursor, more] = backward ? [got.startCursor, got.hasPreviousPage] : [got.endCursor, got.hasNextPage];
    }
  }
}

test('numbers sort by value and texts like a dictionary, with absent values last and ties oldest first', async () => {
  const values = [
    'Яблоко',
    '10',
    null,
    9,
    'ёж',
    'apple',
    '',
    'Banana',
    '9.0',
    'жук',
    undefined,
    -1,
    'Еда',
    'apple',
    [],
  ];
  const funnel = await tableOf(values.map((v) => ({ v })));
  const absent = [2, 6, 10, 14];
  await expectPaging(funnel, {}, 4, [...values.keys()]);
  await expectPaging(funnel, { orderBy: { field: 'v' } }, 2, [11, 3, 8, 1, 5, 13, 7, 12, 4, 9, 0, ...absent]);
  const descending = [1, 3, 8, 11, 0, 9, 4, 12, 7, 5, 13, ...absent];
  await expectPaging(funnel, { orderBy: { field: 'V', direction: 'DESC' } }, 1, descending);
});

test('a view is narrowed by status, run, age, ids and an ancestor, and sorted by an ancestor', async () => {
  const funnel = await tableOf([{}, {}, {}, {}]);
  const ns = async (where: object, name = 'rows') => (await page(funnel, { where }, name)).ns;
  await funnel.run();
  const { createdAt } = (await page(funnel, {}, 'kept')).nodes[0];
  await funnel.add('rows', [{ n: 4 }, { n: 5 }]);
  const run = await funnel.run({ maxPackets: 1 });

  expect(await ns({ status: ['FILTERED'] })).toEqual([0, 1]);
  expect(await ns({ status: ['PROCESSED', 'CREATED'], filter: '{{n}} != 3' })).toEqual([2, 4, 5]);
  expect(await ns({ status: ['ERROR'] })).toEqual([]);
  expect(await ns({ status: [] })).toEqual([]);
  expect(await ns({ ids: [funnel.packetIds[1], 'no id'] })).toEqual([1]);
  expect(await ns({ runId: run.id }, 'kept')).toEqual([4]);
  expect(await ns({ createdAfter: createdAt }, 'kept')).toEqual([4]);
  expect(await ns({ stale: true }, 'kept')).toEqual([]);
  expect((await page(funnel, { orderBy: { field: 'rows.n', direction: 'DESC' } }, 'kept')).ns).toEqual([4, 3, 2]);

  expect(await ns({ filter: '{{rows.n}} < 4' }, 'kept')).toEqual([2, 3]);
  await funnel.delete('rows', { mode: 'CURRENT_ONLY', where: { status: ['PROCESSED'], search: '2' } });
  expect(await ns({ filter: '{{rows.n}} < 4' }, 'kept')).toEqual([3]);
  expect(await ns({})).toEqual([0, 1, 3, 4, 5]);
});

test('search looks in values at any depth and never in keys, with or without its stored text', async () => {
  const funnel = await tableOf([
    { ёлка: 'x' },
    { a: [{ b: 'Большая\u00a0ЁЛКА' }] },
    { a: '50%_"\\' },
    { a: 'ел', b: 'ка' },
  ]);
  const stored = async () => (await server.db.rows(sql`select from search_text where text like '%елка%'`)).length;
  const found = (...texts: string[]) =>
    Promise.all(texts.map(async (search) => (await page(funnel, { where: { search } })).ns));
  expect(await found('ая елка', '%_"\\', 'x%', ' ')).toEqual([[1], [2], [], [0, 1, 2, 3]]);

  await buildSearchText(server.db, Number(funnel.ids.rows));
  await funnel.add('rows', [{ n: 4, a: 'ёлка' }]);
  expect(await found('елка', 'ЁЛК', '_"\\')).toEqual([[1, 4], [1, 4], [2]]);
  expect(await stored()).toBe(1);
  await funnel.delete('rows', { mode: 'CURRENT_ONLY', packetIds: [funnel.packetIds[1]] });
  expect([await stored(), await found('елка')]).toEqual([0, [[4]]]);

  await server.db.rows(sql`update searched_table set searched_at = now() - interval '8 days'`);
  await pruneSearchTexts(server.db);
  expect(await server.db.rows(sql`select from search_text`)).toEqual([]);
  expect(await found('50')).toEqual([[2]]);
});

test('packets that come and go between pages neither repeat nor hide any other', async () => {
  const funnel = await tableOf([{ v: 1 }, { v: 1 }, { v: 1 }, {}, { v: 2 }]);
  const orderBy = { field: 'v' };
  const first = await page(funnel, { orderBy, first: 2 });
  await funnel.add('rows', [
    { n: 5, v: 0 },
    { n: 6, v: 1 },
  ]);
  await funnel.delete('rows', { mode: 'CURRENT_ONLY', packetIds: [funnel.packetIds[1]] });
  expect(await page(funnel, { orderBy, after: first.endCursor })).toMatchObject({ ns: [2, 6, 4, 3], offset: 2 });
});

test('paging under ties during a run repeats no row, and skips none that was there', async () => {
  const funnel = await tableOf(
    Array.from({ length: 900 }, (_, n) => ({ v: [1, 'a', null][n % 3] })),
    '',
  );
  await funnel.run({ maxPackets: 300 });
  await funnel.edit('kept', { packetsPerSecond: 600 });
  const run = await funnel.start();
  const arrivals = server.subscribe(`subscription { runUpdated(id: ${run.id}) { steps { created } } }`);
  const seen = [];
  for (let after, more = true; more;) {
    const got = await page(funnel, { orderBy: { field: 'v' }, first: 70, after }, 'kept');
    seen.push(...got.ns);
    [after, more] = [got.endCursor, got.hasNextPage];
    await (seen.length === 70 ? arrivals.until(({ runUpdated }) => runUpdated.steps[0].created > 0) : arrivals.next());
  }
  await funnel.finished(run);
  expect(seen).toEqual([...new Set(seen)].sort((a, b) => (a % 3) - (b % 3) || a - b));
  expect(seen.filter((n) => n < 300)).toHaveLength(300);
  expect(seen.length).toBeGreaterThan(300);
});

test('wrong arguments are refused with a code', async () => {
  const funnel = await tableOf([{}]);
  const { endCursor } = await page(funnel);
  const refusals = [
    [{ first: 1001 }, 'BAD_PAGE_SIZE'],
    [{ last: -1 }, 'BAD_PAGE_SIZE'],
    [{ first: 1, last: 1 }, 'BAD_PAGE'],
    [{ after: 'nonsense' }, 'BAD_CURSOR'],
    [{ after: endCursor, orderBy: { field: 'n' } }, 'BAD_CURSOR'],
    [{ where: { filter: '{{n}} =' } }, 'INVALID_FILTER'],
    [{ orderBy: { field: 'kept.n' } }, 'NOT_UPSTREAM'],
  ] as const;
  for (const [args, code] of refusals) await expect(page(funnel, args)).rejects.toMatchObject({ code });
  expect(await page(funnel, { first: 0 })).toMatchObject({ ns: [], totalCount: 1, hasNextPage: true });
});

test('a large table pages alike before and after its order is stored, and with newer packets', async () => {
  const rowOf = (n: number) => ({ n, v: n % 7 === 0 ? null : (n * 31) % 500, keep: n % 10 > 0 });
  const rows = Array.from({ length: 3 * LARGE_TABLE }, (_, n) => rowOf(n));
  const funnel = await tableOf(rows, '{{keep}} == true');
  await funnel.run();
  const view = { orderBy: { field: 'v', direction: 'DESC' }, where: { status: ['PROCESSED', 'CREATED'] } };
  const sorted = (all: typeof rows) => all.toSorted((a, b) => (b.v ?? -1) - (a.v ?? -1)).map(({ n }) => n);
  const kept = rows.filter(({ keep }) => keep);
  // The first page asks for the order to be stored, and the others are read while and after that happens.
  await expectPaging(funnel, view, 1000, sorted(kept));

  const newer = [499, 250, 250, null].map((v, index) => ({ n: rows.length + index, v, keep: true }));
  await funnel.add('rows', newer);
  await expectPaging(funnel, view, 1000, sorted([...kept, ...newer]));
  const filtered = rows.filter(({ keep }) => !keep).map(({ n }) => n);
  await expectPaging(funnel, { where: { status: ['FILTERED'] } }, 250, filtered);
});
