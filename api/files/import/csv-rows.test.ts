import { encodeAs, readFile, upload } from '../../test/files';
import { previewFile } from '../preview-file';

const LINES = [
  'name;inn;revenue;founded',
  'ООО Йошкар;0274000003;1250000.5;2024-01-31',
  'Лютик;7700000016;12;2019-02-01',
];
const CLEAN = `${LINES.join('\n')}\n`;
const PACKETS = [
  { name: 'ООО Йошкар', inn: '0274000003', revenue: 1250000.5, founded: '2024-01-31' },
  { name: 'Лютик', inn: '7700000016', revenue: 12, founded: '2019-02-01' },
];
const rowsOf = async (text: string | Buffer, options = {}) => (await readFile('list.csv', text, options)).rows;

test.each<[string, string | Buffer]>([
  ['semicolons', CLEAN],
  ['commas', CLEAN.replaceAll(';', ',')],
  ['tabs', CLEAN.replaceAll(';', '\t')],
  ['a sep= line', `sep=;\r\n${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['mixed line ends and none at the end', `${LINES[0]}\r${LINES[1]}\r\n${LINES[2]}`],
  ['a BOM', `\uFEFF${CLEAN}`],
  ['a BOM and every cell quoted', `\uFEFF${CLEAN.replace(/[^;\n]+/g, '"$&"')}`],
  ['a BOM and every cell below the header quoted', `\uFEFF${CLEAN.replace(/(?<=\n.*)[^;\n]+/gs, '"$&"')}`],
  ['a BOM and a number quoted for its comma', `\uFEFF${CLEAN.replace('1250000.5', '"1 250 000,50"')}`],
  ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
  ['UTF-16 without a BOM', Buffer.from(CLEAN, 'utf16le')],
  ['Windows-1251', encodeAs('windows-1251', CLEAN)],
  ['a title', `Клиенты, январь\n\n${CLEAN}`],
  ['a padded title and a note', `Клиенты;;;\nВыгружено:;31.01.2024;;\n;;;\n${CLEAN}`],
  ['empty rows and trailing columns', CLEAN.replaceAll('\n', ';;\n;;;;;\n  \n')],
  ['spaces around cells', CLEAN.replaceAll(';', ' ;\u00a0')],
  ['every cell quoted', CLEAN.replace(/[^;\n]+/g, '"$&"')],
  ['spaces around quotes', CLEAN.replace(/[^;\n]+/g, ' "$&" ')],
  ['decomposed letters', CLEAN.normalize('NFD')],
  ['a NUL', CLEAN.replace('Лютик', 'Лю\0тик')],
  [
    'Russian numbers and dates',
    CLEAN.replace('1250000.5', '1\u00a0250 000,50').replace(/(\d+)-(\d+)-(\d+)/g, '$3.$2.$1'),
  ],
  ['English numbers and dates', CLEAN.replace('1250000.5', '1,250,000.50').replace(/(\d+)-(\d+)-(\d+)/g, '$2/$3/$1')],
  ['an INN as a formula', CLEAN.replace('0274000003', '="0274000003"')],
])('a list with %s gives the same packets as a clean one', async (_, content) => {
  expect(await rowsOf(content)).toEqual(PACKETS);
});

test('any letter case of an extension will do, and an unknown one is refused', async () => {
  expect((await readFile('LIST.TXT', CLEAN)).rows).toEqual(PACKETS);
  await expect(readFile('list.xls', CLEAN)).rejects.toMatchObject({ code: 'UNSUPPORTED_FILE' });
});

test('line ends and quotes inside a quoted cell are kept', async () => {
  expect(await rowsOf('name,note\r"a ""b"", c","1\r\n2\r3\n4"\r')).toEqual([
    { name: 'a "b", c', note: '1\r\n2\r3\n4' },
  ]);
});

test('stray quotes stay in their names and swallow no row', async () => {
  const rows = await rowsOf('name;n\nООО "Альфа";1\n"Бета" ООО;2\n"ООО "Гамма"";3\n"Дельта;4\n"Омега";5\n');
  expect(rows.map(({ name }) => name)).toEqual(['ООО "Альфа"', '"Бета" ООО', 'ООО "Гамма"', '"Дельта', 'Омега']);
});

test('twin and empty headings and extra cells drop no cell', async () => {
  const { rows, codes } = await readFile('list.csv', 'name,name,,name_2,__proto__\na,b,c,d,e\nf,g,h,i,j,k\nl\n');
  expect(rows.map(Object.values)).toEqual([[...'abcde'], [...'fghijk'], ['l', '', '', '']]);
  expect(Object.keys(rows[1])).toEqual(['name', 'name_3', 'column3', 'name_2', '__proto__', 'column6']);
  expect(codes).toEqual(['EXTRA_CELLS']);
});

test('a file without a header keeps its first row', async () => {
  const { rows, codes } = await readFile('list.csv', LINES.slice(1).join('\n'), { columns: ['name', 'inn'] });
  expect(rows[0]).toEqual({ name: 'ООО Йошкар', inn: '0274000003', column3: 1250000.5, column4: '2024-01-31' });
  expect(codes).toEqual(['NO_HEADER']);
});

test('a header may name its columns by years', async () => {
  expect(await rowsOf('firm,2023,2024\nOrbit,5,6')).toEqual([{ firm: 'Orbit', 2023: 5, 2024: 6 }]);
});

test('a list of one column is not split at its commas', async () => {
  expect(await rowsOf('name\nOrbit, Inc\nNorth, LLC\n')).toEqual([{ name: 'Orbit, Inc' }, { name: 'North, LLC' }]);
});

test('options override what is detected', async () => {
  expect(await rowsOf('a,b\nc,d\ne,f', { header: 2 })).toEqual([{ c: 'e', d: 'f' }]);
  expect(await rowsOf('a,b', { header: 'none', delimiter: 'none', columns: ['query'] })).toEqual([{ query: 'a,b' }]);
  expect(await rowsOf(encodeAs('ibm866', CLEAN), { encoding: 'ibm866' })).toEqual(PACKETS);
});

test('a few foreign words among English ones tell the encoding', async () => {
  const english = 'name,city\nNorth Orbit Trading,London\n';
  expect((await rowsOf(encodeAs('windows-1251', `${english}Orbit,Тверь`)))[1].city).toBe('Тверь');
  expect((await rowsOf(encodeAs('windows-1252', `${english}Müller,München`)))[1].city).toBe('München');
  expect((await rowsOf(`${english}Or\0bit,Bath`))[1].name).toBe('Orbit');
});

test('the start of a file can be previewed wherever it was cut', async () => {
  const start = Buffer.from(`${CLEAN}"Незако`).subarray(0, -1);
  expect((await previewFile({ ...upload('list.csv', start), partial: true })).rows).toEqual(PACKETS);
});

test.each<[string, string | Buffer, object, RegExp]>([
  ['an unclosed quote', 'a,b\n1,2\n\n3,"x\n4,5\n', {}, /^Row 4: a quote/],
  ['a wrong encoding', encodeAs('windows-1251', CLEAN), { encoding: 'utf-8' }, /^Row 2 is not utf-8/],
  ['an oversized row', `a,b\n1,${'я'.repeat(600_000)}\n`, {}, /^Row 2: it is over/],
  ['an endless row', `a,b\n1,${'x'.repeat(3_000_000)}`, {}, /^Row 2: it is over/],
  ['too many columns', `${'a,'.repeat(2001)}\n`, {}, /2000 columns/],
  ['binary content', Buffer.from(Array.from({ length: 999 }, (_, index) => index % 40)), {}, /does not look like/],
  ['no content', '', {}, /empty/],
])('a file with %s is refused with the cause', async (_, content, options, message) => {
  await expect(rowsOf(content, options)).rejects.toThrow(message);
});
