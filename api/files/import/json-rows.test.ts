import { readFile } from '../../test/files';

const RECORDS = [
  { name: 'Лютик', tags: ['a'], address: { floor: 2 }, size: '12', closed: null },
  { name: ' Orbit ', revenue: 0.30000000000000004, active: true, note: '' },
];
const LINES = RECORDS.map((record) => JSON.stringify(record));

test.each([
  ['list.json', JSON.stringify(RECORDS, null, 2)],
  ['list.json', `\uFEFF${JSON.stringify({ total: 2, items: RECORDS })}`],
  ['list.json', LINES.join('\n')],
  ['list.jsonl', `${LINES.join('\r\n\r\n')}\r\n`],
  ['list.ndjson', Buffer.from(`\uFEFF${LINES.join('\n')}`, 'utf16le')],
])('records of %s keep their values and types (%#)', async (name, content) => {
  expect((await readFile(name, content)).rows).toEqual(RECORDS);
});

test('bare numbers that are codes keep every character', async () => {
  const { rows } = await readFile(
    'list.json',
    `[{"inn": 7700000016, "code": 62.10, "account": 40702810000000000001, "sum": 1250000.50,
       "more": {"phones": [79000000002], "kind": 62.10, "long": 40702810000000000001, "floor": 2}},
      {"code": 62.01, "account": 5}]`,
  );
  const more = { phones: ['79000000002'], kind: '62.10', long: '40702810000000000001', floor: 2 };
  expect(rows).toEqual([
    { inn: '7700000016', code: '62.10', account: '40702810000000000001', sum: 1250000.5, more },
    { code: '62.01', account: '5' },
  ]);
});

test('a chosen type converts texts', async () => {
  const { rows } = await readFile('list.json', '[{"a": "1 250,5"}, {"a": 2.5}, {"a": null}]', {
    types: { a: 'number' },
  });
  expect(rows).toEqual([{ a: 1250.5 }, { a: 2.5 }, { a: null }]);
});

test.each([
  ['list.jsonl', '{"a":1}\n{"a":}\n', /^Row 2: it is not valid JSON/],
  ['list.jsonl', '{"a":1}\n{"a":2', /^Row 2: it is not valid JSON/],
  ['list.json', '[{"a":1}', /^Row 2: it is not valid JSON/],
  ['list.json', '[{"a":1}, 5]', /^Row 2: each record must be a JSON object/],
  ['list.json', `[{"a":${'['.repeat(40)}${']'.repeat(40)}}]`, /^Row 1: it is nested/],
])('a broken %s is refused with its row (%#)', async (name, content, message) => {
  await expect(readFile(name, content)).rejects.toThrow(message);
});
