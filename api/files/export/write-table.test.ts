import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { readFile, upload } from '../../test/files';
import { withSourceFile } from '../import/source-file';
import { XlsxArchive } from '../import/xlsx-archive';
import type { FormatOptions } from '../options';
import { writeTable } from './write-table';

const write = (columns: string[], rows, options: FormatOptions) =>
  buffer(writeTable({ columns, batches: [rows] }, options));

const EVERY_FORMAT: FormatOptions[] = [
  { format: 'csv' },
  { format: 'csv', dialect: 'semicolon' },
  { format: 'csv', dialect: 'semicolon', excelText: false },
  { format: 'csv', dialect: 'tab' },
  { format: 'csv', excelText: true },
  { format: 'xlsx' },
  { format: 'json' },
  { format: 'jsonl' },
];

test.each(EVERY_FORMAT)('importing an export gives the same values: %j', async (options) => {
  const records = [
    { name: 'ООО "А; Б", <&>', code: '0274', phone: '+79000000002', share: 4.125, sum: -1250000.5, day: '2024-01-31' },
    { name: '=1+1', code: '62.10', phone: "'+7", share: 1.375, sum: 123456789012, day: '2024-01-31T10:30:00' },
    { name: 'a\r\nb_x000A_\x01c 🌼', code: '40702810000000000001', phone: '', share: 7, sum: 0, day: '1812-09-07' },
  ].map((record, index) => ({ ...record, active: index > 0 }));
  const file = await write(Object.keys(records[0]), records.map(Object.values), options);
  expect(await readFile(`export.${options.format}`, file)).toMatchObject({ rows: records, codes: [] });
});

test.each(EVERY_FORMAT)(
  'lists, objects and texts that look like values come back as they were: %j',
  async (options) => {
    const records = [
      { name: 'A', room: '123', since: '31.01.2024', flag: 'true', sizes: '12,5', sum: '1 250', tags: ['a', 'b,"c"'] },
      { name: 'B', room: '45', since: '01.02.2024', flag: 'false', sizes: '1,2', sum: '3 000', tags: [] },
    ].map((record, index) => ({ ...record, count: index, address: { zip: '012345', floor: [index, null] } }));
    const file = await write(Object.keys(records[0]), records.map(Object.values), options);
    expect(await readFile(`export.${options.format}`, file)).toMatchObject({ rows: records, codes: [] });
  },
);

test.each(EVERY_FORMAT)('any text comes back as it was: %j', async (options) => {
  const unit = fc.constantFrom(...'ая"\'=+-@,;|\t\r\n <&_x0\\');
  const text = fc.string({ unit, maxLength: 8 }).map((value) => `${value.trim()}z`);
  const roundTrip = fc.asyncProperty(fc.array(fc.tuple(text, text), { minLength: 1, maxLength: 20 }), async (rows) => {
    const file = await write(['name', 'city'], rows, options);
    expect((await readFile(`export.${options.format}`, file)).rows.map(Object.values)).toEqual(rows);
  });
  await fc.assert(roundTrip, { numRuns: 25, seed: 1 });
});

test('CSV has a BOM, and no text that a spreadsheet would run', async () => {
  const row = ['+7 900', '@x', '\t=1', -1.5, '007', ['a'], null];
  const csv = async (options) => String(await write(['=a', ...'bcdefg'], [row], { format: 'csv', ...options }));
  expect(await csv({})).toBe(`\uFEFF"'=a",b,c,d,e,f,g\r\n"'+7 900","'@x","'\t=1",-1.5,"007","[""a""]",\r\n`);
  expect(await csv({ dialect: 'semicolon' })).toContain(`"=""+7 900""";"'@x";"'\t=1";-1,5;"=""007""";`);
});

/** The attributes of each such element in a part of the workbook. */
function elementsOf(workbook: Buffer, path: string, element: string) {
  return withSourceFile(upload('export.xlsx', workbook), async (file) => {
    const found = [];
    const open = (name, attributes) => name === element && found.push(attributes());
    await (await XlsxArchive.open(file)).read(path, { open });
    return found;
  });
}

test('XLSX has a frozen header, typed cells and identifiers as text', async () => {
  const row = [7700000016, 5, '2024-01-31', true, '=1+1'];
  const workbook = await write(['inn', ...'bcde'], [row], { format: 'xlsx' });
  const sheet = 'xl/worksheets/sheet1.xml';
  expect(await elementsOf(workbook, sheet, 'pane')).toMatchObject([{ ySplit: '1', state: 'frozen' }]);
  const types = (await elementsOf(workbook, sheet, 'c')).slice(row.length).map(({ t = 'n' }) => t);
  expect(types).toEqual(['inlineStr', 'n', 'n', 'b', 'inlineStr']);
});

test('XLSX marks a text that is too long for a cell', async () => {
  const workbook = await write(['name'], [['x'.repeat(40_000)]], { format: 'xlsx' });
  expect((await readFile('export.xlsx', workbook)).rows[0].name).toMatch(/^x{32760}… \[cut\]$/);
});

test("XLSX goes on to a further sheet past Excel's last row", async () => {
  const batches = [
    [['first']],
    ...Array(1048).fill(Array(1000).fill([])),
    [...Array(573).fill([]), ['last'], ['next']],
  ];
  const workbook = await buffer(writeTable({ columns: ['name'], batches }, { format: 'xlsx' }));
  expect((await elementsOf(workbook, 'xl/worksheets/sheet1.xml', 'c')).at(-1).r).toBe('A1048576');
  expect((await readFile('export.xlsx', workbook, { sheet: 'Sheet2' })).rows).toEqual([{ name: 'next' }]);
});

test.each(EVERY_FORMAT)('a failure of the rows fails the file: %j', async (options) => {
  async function* batches() {
    yield [['a']];
    throw new Error('Lost');
  }
  await expect(buffer(writeTable({ columns: ['name'], batches: batches() }, options))).rejects.toThrow('Lost');
});
