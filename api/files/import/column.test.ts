import { readFile } from '../../test/files';

async function column(cells: string[], name = 'value', type?) {
  const text = `${name};name\n${cells.map((cell) => `${cell};x`).join('\n')}`;
  const { rows, codes } = await readFile('list.csv', text, { types: type && { [name]: type } });
  return { values: rows.map((row) => row[name]), codes };
}

test.each([
  { cells: ['12', '-3.5', '', '1.5E+06', '−7'], values: [12, -3.5, '', 1_500_000, -7] },
  { cells: ['1,250', '1,250,000'], values: [1250, 1_250_000] },
  { cells: ['1,250', '0,5'], values: [1.25, 0.5] },
  { cells: ['1.250', '1.250,75'], values: [1250, 1250.75] },
  { cells: ['19.90', '129.50'], values: [19.9, 129.5] },
  { cells: ['01/02/2024', '31/01/2024'], values: ['2024-02-01', '2024-01-31'] },
  { cells: ['01/02/2024', '1/31/2024'], values: ['2024-01-02', '2024-01-31'] },
  { cells: ['01.02.2024', '01.02.2024 9:05'], values: ['2024-02-01', '2024-02-01T09:05:00'] },
  { cells: ['["a",1]', '', '{"b":null}'], values: [['a', 1], '', { b: null }] },
  { cells: ['TRUE', 'false', 'ИСТИНА'], values: [true, false, true] },
])('$cells are read as one column', async ({ cells, values }) => {
  expect(await column(cells)).toEqual({ values, codes: [] });
});

test.each([
  { cells: ['12', '0274000003'], codes: [] },
  { cells: ['89000000001', '+79000000002'], codes: [] },
  { cells: ['1', '40702810000000000001'], codes: [] },
  { cells: ['62.10', '45.21.11'], codes: [] },
  { cells: ['[62.10]', '[40702810000000000001]', '[a]', '[1, 2]'], codes: [] },
  { cells: [`${'['.repeat(32)}${']'.repeat(32)}`], codes: [] },
  { cells: ['7700000016', '7700000023', '7700000030'], codes: [] },
  { cells: ['62.01', '62.10'], codes: ['AMBIGUOUS_NUMBER'] },
  { cells: ['7', '1,250'], codes: ['AMBIGUOUS_NUMBER'] },
  { cells: ['01/02/2024', '03/04/2024'], codes: ['AMBIGUOUS_DATE'] },
  { cells: ['n/a', '1.50', '2'], codes: ['MIXED_COLUMN'] },
  { cells: ['31.01.2024', '30.01.2024', '30.02.2024'], codes: ['MIXED_COLUMN'] },
  { cells: ['1', '2', '0.12345678901234567890123'], codes: ['MIXED_COLUMN'] },
])('$cells keep every character', async ({ cells, codes }) => {
  expect(await column(cells)).toEqual({ values: cells, codes });
});

test.each(['INN', 'companyInn', 'ogrn', 'КПП', 'Код ОКВЭД', 'phone_2', 'Телефон', 'Postal code', 'Почтовый индекс'])(
  'a column named %s stays text',
  async (name) => expect((await column(['123'], name)).values).toEqual(['123']),
);

test.each(['dinner', 'Phone count', 'Цена'])('a column named %s holds numbers', async (name) => {
  expect((await column(['123'], name)).values).toEqual([123]);
});

test('prices are not taken for activity codes', async () => {
  expect((await column(['19.90'], 'price')).values).toEqual([19.9]);
});

test('an identifier that a spreadsheet has rounded is pointed out', async () => {
  expect(await column(['1,0277E+12'], 'ОГРН')).toEqual({ values: ['1,0277E+12'], codes: ['ROUNDED_IDENTIFIER'] });
});

test.each([
  ['number-dot', '1,250', 1250],
  ['number-comma', '1,250', 1.25],
  ['number', '007', 7],
  ['date-mdy', '01/02/2024', '2024-01-02'],
  ['text', '12', '12'],
])('the chosen type %s settles %s', async (type, cell, value) => {
  expect(await column([cell], 'value', type)).toEqual({ values: [value], codes: [] });
});

test('a cell that does not fit the chosen type is refused with its row', async () => {
  await expect(column(['1', 'many'], 'value', 'number')).rejects.toMatchObject({
    code: 'BAD_COLUMN_TYPE',
    params: { row: 3, column: 'value', value: 'many' },
  });
});
