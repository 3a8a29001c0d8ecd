import { readFunnelFile } from '../funnels/funnel-file';
import { funnelOn, type ApiFunnel } from '../test/funnel-api';
import { startTestServer, type TestServer } from '../test/server';

let server: TestServer;
beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());

const payloadsOf = async (funnel: ApiFunnel, name = 'step') =>
  (await funnel.packets(name)).map(({ payload }) => payload);
const columnsOf = async (funnel: ApiFunnel) =>
  (await funnel.processor('step', 'columns { name }')).columns.map(({ name }) => name);
const outcomesOf = async (funnel: ApiFunnel, fields = 'status reason') =>
  (await funnel.packets('rows', `outcomes { ${fields} }`)).map(({ outcomes }) => outcomes[0]);

async function runKind(kind: string, config: object, rows: object[], table: object[] = []) {
  const funnel = await funnelOn(server, [
    { name: 'rows', kind: 'input' },
    { name: 'register', kind: 'input' },
    { name: 'step', kind, sources: ['rows'], config },
  ]);
  const rowIds = await funnel.add('rows', rows);
  const tableIds = await funnel.add('register', table);
  await funnel.run();
  return { ...funnel, rowIds, tableIds };
}

describe('set', () => {
  test('a lone reference keeps its type, other templates are text, and values are not expanded again', async () => {
    const fields = { copy: '{{n}}', text: '{{n}}/{{none}}/{{note}}', "it's": '{{deep.a.0}}', n: 'gone' };
    const funnel = await runKind('set', { fields }, [{ note: '{{n}}', n: 5, deep: { a: [true] } }]);
    expect(await payloadsOf(funnel)).toEqual([
      { note: '{{n}}', n: 'gone', deep: { a: [true] }, copy: 5, text: '5//{{n}}', "it's": true },
    ]);
    expect(await columnsOf(funnel)).toEqual(['note', 'n', 'deep', 'copy', 'text', "it's"]);
  });

  test('a constant keeps its type, and digits that a number would spoil stay text', async () => {
    const fields = readFunnelFile(`{ score: 10, none: 0, share: -0.5, hot: false, quoted: '10',
      inn: 0274000003, phone: +79000000002, account: 40702810900000000001 }`);
    expect(await payloadsOf(await runKind('set', { fields }, [{}]))).toEqual([
      {
        ...{ score: 10, none: 0, share: -0.5, hot: false },
        ...{ quoted: '10', inn: '0274000003', phone: '+79000000002', account: '40702810900000000001' },
      },
    ]);
  });

  test('it takes hundreds of fields, and an output past the size limit is an error', async () => {
    const fields = Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`f${n}`, '{{text}}']));
    const funnel = await runKind('set', { fields }, [{ text: 'a' }, { text: 'b'.repeat(10_000) }]);
    expect((await payloadsOf(funnel)).map((payload) => Object.keys(payload).length)).toEqual([121]);
    expect((await outcomesOf(funnel))[1]).toEqual({ status: 'ERROR', reason: expect.stringContaining('at most') });
  });
});

test.each([
  ['inn', ['7700000016', 7700000016, ' 500100732259 '], ['7700000017', '770000001', '0000000000', 'ИНН']],
  ['ogrn', ['1027700132195', '304500116000157'], ['1027700132196', '7700000016']],
  ['email', ['a.b+c@mail.example', 'иван@почта.рф', ['a@b.example']], ['a@b', 'a b@c.example', ['a@b.example', 'c']]],
  ['phone', ['+7 (900) 000-00-02', '8 495 000 00 02', '+44 20 7946 0958'], ['12345', 'call me']],
  [
    'url',
    ['https://a.example/b?c', 'www.a.example', 'пример.рф'],
    ['not a url', 'javascript:alert(1)', 'a@b.example', 'http://www.', 'нет'],
  ],
])('validate passes a right or absent %s, and names a wrong one', async (format, right, wrong) => {
  const values = [...right, '', null, ...wrong];
  const funnel = await runKind(
    'validate',
    { fields: { value: format } },
    values.map((value) => ({ value })),
  );
  expect((await payloadsOf(funnel)).map(({ value }) => value)).toEqual([...right, '', null]);
  expect((await outcomesOf(funnel)).at(-1)).toEqual({
    status: 'ERROR',
    reason: expect.stringMatching(new RegExp(`^"value" is not a valid .+: .+`)),
  });
});

describe('dedupe', () => {
  test('the first of each key passes, across runs, ignoring case and ё; an absent key passes', async () => {
    const rows = [{ a: 'Ёлка', b: 1 }, { a: 'елка', b: '1' }, { a: 'елка' }, {}, { a: '', b: null }];
    const funnel = await runKind('dedupe', { key: '{{a}} / {{b}}' }, rows);
    await funnel.add('rows', [{ a: 'ЕЛКА', b: 1 }, { b: 2 }]);
    await funnel.run();
    const first = { id: funnel.rowIds[0] };
    const duplicates = (await outcomesOf(funnel, 'duplicateOf { id }')).map(({ duplicateOf }) => duplicateOf);
    expect(duplicates).toEqual([null, first, null, null, null, first, null]);
    expect(await payloadsOf(funnel)).toEqual([rows[0], ...rows.slice(2), { b: 2 }]);
  });

  test('"first" goes by lineage, not by which branch was quicker', async () => {
    const funnel = await funnelOn(server, [
      { name: 'rows', kind: 'input' },
      { name: 'quick', kind: 'filter', sources: ['rows'], filter: '{{n}} == 2' },
      { name: 'late', kind: 'filter', sources: ['rows'], filter: '{{n}} == 1' },
      { name: 'step', kind: 'dedupe', sources: ['quick', 'late'], config: { key: '{{key}}' } },
    ]);
    await funnel.add(
      'rows',
      [1, 2].map((n) => ({ n, key: 'same' })),
    );
    await funnel.run({ only: 'quick' });
    await funnel.run();
    expect(await payloadsOf(funnel)).toEqual([{ n: 1, key: 'same' }]);
  });

  test('duplicates are found across batches', async () => {
    const funnel = await runKind(
      'dedupe',
      { key: '{{n}}' },
      Array.from({ length: 10_000 }, (_, n) => ({ n: n % 9000 })),
    );
    expect((await funnel.processor('rows', 'counts { processed filtered }')).counts).toEqual({
      processed: 9000,
      filtered: 1000,
    });
  });
});

describe('lookup', () => {
  const table = [
    { inn: '01', city: 'Омск', email: '', size: 1 },
    { inn: '01', city: 'омск', size: 2 },
    { inn: '', city: 'Омск', size: 3 },
    { inn: 2, city: 'Тверь', size: 4 },
  ];

  test('it adds the first match’s fields, erases nothing, and passes on what has no match', async () => {
    const rows = [
      { id: '01', town: 'ОМСК', email: 'a' },
      { id: '', town: 'Омск' },
      { id: '2', town: 'Омск' },
    ];
    const funnel = await runKind(
      'lookup',
      { table: 'register', match: { inn: '{{id}}', city: '{{town}}' } },
      rows,
      table,
    );
    expect(await payloadsOf(funnel)).toEqual([{ ...rows[0], inn: '01', city: 'Омск', size: 1 }, rows[1], rows[2]]);
    expect(await columnsOf(funnel)).toEqual(['id', 'town', 'email', 'inn', 'city', 'size']);
  });

  test('a later run sees what was added to the table and deleted from it', async () => {
    const config = { table: 'register', match: { inn: '{{id}}' }, fields: { staff: 'size' } };
    const funnel = await runKind('lookup', config, [{ id: '01' }, { id: '2' }], table);
    await funnel.delete('register', { mode: 'CURRENT_ONLY', packetIds: [funnel.tableIds[0]] });
    await funnel.add('rows', [{ id: '01' }]);
    await funnel.run();
    await funnel.add('register', [{ inn: '03', size: 5 }]);
    await funnel.add('rows', [{ id: '03' }]);
    await funnel.run();
    expect((await payloadsOf(funnel)).map(({ staff }) => staff)).toEqual([1, 4, 2, 5]);
  });

  test('it waits for a table that the same run fills', async () => {
    const funnel = await funnelOn(server, [
      { name: 'rows', kind: 'input' },
      { name: 'sized', kind: 'set', sources: ['rows'], packetsPerSecond: 5, config: { fields: { size: 'of {{n}}' } } },
      { name: 'step', kind: 'lookup', sources: ['rows'], config: { table: 'sized', match: { n: '{{n}}' } } },
    ]);
    await funnel.add('rows', [{ n: 1 }, { n: 2 }, { n: 3 }]);
    await funnel.run();
    expect(await funnel.values('step', 'size')).toEqual(['of 1', 'of 2', 'of 3']);
  });
});

describe('table-search', () => {
  const table = [
    { name: 'ООО «Берёза»', address: { city: 'Омск' } },
    { name: 'Березка', address: { city: 'Тверь' }, tags: ['100%'] },
    { name: 'Подберезье', inn: 7700000016 },
  ];

  test('a hit has every word in its values, and holds the hit’s fields alone', async () => {
    const queries = ['омск "БЕРЕЗА"', 'берез', 'city', '770000', '%', ' '].map((query) => ({ query }));
    const funnel = await runKind('table-search', { table: 'register', limit: 2 }, queries, table);
    const hits = await funnel.packets('rows', 'children { nodes { payload } }');
    expect(hits.map(({ children }) => children.nodes.map(({ payload }) => payload))).toEqual([
      [table[0]],
      [table[0], table[1]],
      [],
      [table[2]],
      [table[1]],
      [],
    ]);
    const outcomes = await outcomesOf(funnel);
    expect(outcomes.every(({ status }) => status === 'PROCESSED')).toBe(true);
    const cut = 'The results were cut at the limit of 2.';
    expect(outcomes.map(({ reason }) => reason)).toEqual([null, cut, null, null, null, 'The query is blank.']);
    expect(await columnsOf(funnel)).toEqual(['name', 'address', 'tags', 'inn']);
  });

  test('searchAgain repeats the queries, and a dedupe below lets only new hits through', async () => {
    const funnel = await funnelOn(server, [
      { name: 'rows', kind: 'input' },
      { name: 'register', kind: 'input' },
      { name: 'found', kind: 'table-search', sources: ['rows'], config: { table: 'register' } },
      { name: 'step', kind: 'dedupe', sources: ['found'], config: { key: '{{name}}' } },
    ]);
    await funnel.add('rows', [{ query: 'берез' }]);
    await funnel.add('register', table.slice(0, 2));
    await funnel.run();
    await funnel.add('register', table.slice(2));
    await funnel.run();
    expect(await payloadsOf(funnel, 'found')).toHaveLength(2);
    await funnel.run({ searchAgain: true });
    expect(await payloadsOf(funnel, 'found')).toHaveLength(5);
    expect(await payloadsOf(funnel)).toEqual(table);
  });

  test('under maxPackets, repeated queries do not keep a new one waiting', async () => {
    const queries = ['омск', 'тверь', '7700'].map((query) => ({ query }));
    const funnel = await runKind('table-search', { table: 'register' }, queries.slice(0, 2), table);
    await funnel.add('rows', queries.slice(2));
    await funnel.run({ searchAgain: true, maxPackets: 2 });
    expect(await payloadsOf(funnel)).toEqual(table);
    await funnel.run({ searchAgain: true, maxPackets: 2 });
    expect(await payloadsOf(funnel)).toEqual([...table, table[0], table[1]]);
  });
});
