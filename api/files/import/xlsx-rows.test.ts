import { readFile, sheetRow, workbookOf } from '../../test/files';

const read = async (parts, options = {}) => readFile('list.xlsx', await workbookOf(parts), options);
const styled = (style: number, value: number) => `<c s="${style}"><v>${value}</v></c>`;

test('cells give the values that the spreadsheet shows', async () => {
  const cells = {
    name: '<c t="s"><v>0</v></c>',
    code: styled(1, 274000003),
    okved: styled(2, 62.1),
    inn: 7700000016,
    founded: styled(3, 45322),
    seen: styled(4, 45322.4375),
    sum: '<c><f>1+1</f><v>2</v></c>',
    label: '<c t="str"><f>A2</f><v>A &amp; B_x000D_!</v></c>',
    broken: '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>',
    active: '<c t="b"><v>1</v></c>',
    typed: '1 250 000,50',
    text: '<c s="5" t="inlineStr"><is><t>123</t></is></c>',
  };
  const { rows } = await read({
    sheets: { List: sheetRow(...Object.keys(cells)) + sheetRow(...Object.values(cells)) },
    strings: ['<r><t xml:space="preserve">ООО </t></r><r><t>Лютик</t></r><rPh><t>hint</t></rPh>'],
    formats: ['0000000000', '0.00', 'dd.mm.yyyy', 'dd.mm.yyyy hh:mm', '@'],
  });
  expect(rows).toEqual([
    {
      name: 'ООО Лютик',
      code: '0274000003',
      okved: '62.10',
      inn: '7700000016',
      founded: '2024-01-31',
      seen: '2024-01-31T10:30:00',
      sum: 2,
      label: 'A & B\r!',
      broken: '#DIV/0!',
      active: true,
      typed: 1250000.5,
      text: '123',
    },
  ]);
});

test('dates counted from 1904 give the same day', async () => {
  const sheets = { List: sheetRow('date') + sheetRow(styled(1, 45322 - 1462)) };
  expect((await read({ sheets, formats: ['m/d/yy'], date1904: true })).rows).toEqual([{ date: '2024-01-31' }]);
});

test('a table away from the corner, with gaps, keeps its cells in their columns', async () => {
  const text = (place: string, value: string) => `<c r="${place}" t="str"><v>${value}</v></c>`;
  const List = `<row r="1">${text('A1', 'Report')}</row>
    <row r="4">${text('C4', 'name')}${text('D4', 'city')}</row><row r="9">${text('D9', 'Уфа')}</row>`;
  expect(await read({ sheets: { List } })).toMatchObject({ header: 4, rows: [{ name: '', city: 'Уфа' }] });
});

test('the first sheet with a table is read unless another is chosen', async () => {
  const table = (name: string) => sheetRow('name', 'n') + sheetRow(name, 1);
  const sheets = { Cover: sheetRow('Report'), Empty: '', Clients: table('a'), Leads: table('b') };
  expect(await read({ sheets })).toMatchObject({ sheet: 'Clients', rows: [{ name: 'a' }], codes: ['OTHER_SHEETS'] });
  expect(await read({ sheets }, { sheet: 'leads' })).toMatchObject({
    sheet: 'Leads',
    rows: [{ name: 'b' }],
    codes: [],
  });
  await expect(read({ sheets }, { sheet: 'None' })).rejects.toMatchObject({ code: 'NO_SUCH_SHEET' });
});

test('a formula that was never calculated is refused, not read as empty', async () => {
  const sheets = { List: sheetRow('name', 'n') + sheetRow('a', '<c><f>1+1</f><v></v></c>') };
  await expect(read({ sheets })).rejects.toThrow(/^Row 2: a formula has no saved value/);
});

test('a damaged workbook is refused', async () => {
  const whole = await workbookOf({ sheets: { List: sheetRow('name') } });
  await expect(readFile('list.xlsx', whole.subarray(0, 200))).rejects.toMatchObject({ code: 'UNREADABLE_FILE' });
  await expect(read({ sheets: { List: '<row><c>' } })).rejects.toMatchObject({ code: 'UNREADABLE_FILE' });
});

test('a workbook that would unpack past the limit is refused before it is unpacked', async () => {
  const workbook = await workbookOf({ sheets: { List: sheetRow('name') } });
  const unpackedSizeAt = workbook.indexOf('PK\x01\x02') + 24;
  workbook.writeUInt32LE(3 * 1024 ** 3, unpackedSizeAt);
  await expect(readFile('list.xlsx', workbook)).rejects.toMatchObject({ code: 'FILE_TOO_LARGE' });
  workbook.writeUInt32LE(10, unpackedSizeAt);
  await expect(readFile('list.xlsx', workbook)).rejects.toMatchObject({ code: 'UNREADABLE_FILE' });
});
