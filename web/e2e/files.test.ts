import type { Page } from 'playwright-core';
import { encodeAs, readFile, sheetRow, workbookOf } from '../../api/test/files';
import { funnelOn } from '../../api/test/funnel-api';
import { button, dialog, downloaded, field, see, seeCount, seeTexts, seriousFindings, useApp } from './helpers';
import { openData, seeColumn, tickBox } from './table-helpers';

const app = useApp();

async function inputFunnel() {
  const funnel = await funnelOn(app.server, [
    { name: 'rows', kind: 'input' },
    { name: 'moved', kind: 'set', sources: ['rows'], filter: '{{size}} > 1', config: { fields: { city: 'Moscow' } } },
  ]);
  return { ...funnel, payloads: async () => (await funnel.packets('rows')).map(({ payload }) => payload) };
}

async function chooseFile(page: Page, name: string, content: string | Buffer) {
  await button(page, 'Add data').first().click();
  await page.getByLabel('Choose a file').setInputFiles({ name, mimeType: '', buffer: Buffer.from(content) });
}

const seePreview = (cells: string[]) => seeTexts(dialog(app.page).getByRole('cell'), cells);

test('a file is previewed, corrected and imported, and not twice unless that is confirmed', async () => {
  const { page } = app;
  const funnel = await inputFunnel();
  const file = encodeAs('koi8-r', 'Отчет\nНазвание;ИНН;Выручка;Дата\nРомашка;0274000003;1 250 000,50;01/02/2024\n');
  async function correct() {
    await chooseFile(page, 'list.CSV', file);
    await page.getByLabel('Encoding').selectOption('KOI8-R');
    await see(dialog(page), '“Дата” stays text');
    await page.getByLabel('Type of Дата').selectOption('Date, day first');
    await seePreview(['Ромашка', '0274000003', '1250000.5', '2024-02-01']);
  }
  await openData(page, funnel, 'rows');
  await correct();
  expect(await page.getByLabel('Header row').inputValue()).toBe('2');
  expect(await seriousFindings(page)).toEqual([]);
  await button(page, 'Import').click();
  await seeColumn(page, ['Ромашка']);
  expect(await funnel.payloads()).toEqual([
    { Название: 'Ромашка', ИНН: '0274000003', Выручка: 1250000.5, Дата: '2024-02-01' },
  ]);

  await correct();
  await button(page, 'Import').click();
  await see(dialog(page), 'already holds this file');
  expect(await funnel.payloads()).toHaveLength(1);
  await button(page, 'Import again').click();
  await seeColumn(page, ['Ромашка', 'Ромашка']);
});

test('a workbook is dropped on the table, and its sheet is chosen', async () => {
  const { page } = app;
  const funnel = await inputFunnel();
  const sheet = (name: string) => sheetRow('name', 'size') + sheetRow(name, 5);
  const workbook = await workbookOf({ sheets: { Old: sheet('Alpha'), New: sheet('Beta') } });
  await openData(page, funnel, 'rows');
  const dataTransfer = await page.evaluateHandle(`{
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array([${[...workbook]}])], 'list.xlsx'));
    transfer;
  }`);
  await page.getByText('No data yet').dispatchEvent('drop', { dataTransfer });
  await seePreview(['Alpha', '5']);
  await page.getByLabel('Sheet').selectOption('New');
  await seePreview(['Beta', '5']);
  await button(page, 'Import').click();
  await seeColumn(page, ['Beta']);
});

test('a fault past the previewed rows is named by its row, and nothing is stored', async () => {
  const { page, browser } = app;
  const funnel = await inputFunnel();
  await openData(page, funnel, 'rows');
  await chooseFile(page, 'list.jsonl', `${`{"name": "${'x'.repeat(500)}"}\n`.repeat(2500)}{"name": oops}\n`);
  await button(page, 'Import').click();
  await see(dialog(page), 'Row 2501: it is not valid JSON');
  expect(await funnel.payloads()).toEqual([]);

  await page.keyboard.press('Escape');
  await page.getByLabel('Choose a file').setInputFiles({ name: 'list.pdf', mimeType: '', buffer: Buffer.from('%PDF') });
  await see(dialog(page), '"list.pdf" is not a .csv');
  expect(await button(page, 'Import').isDisabled()).toBe(true);
  expect(browser.errors.splice(0).filter((error) => !error.includes('status of 4'))).toEqual([]);
});

test('rows are pasted and named, queries are typed, and the API’s example works', async () => {
  const { page, server } = app;
  const funnel = await inputFunnel();
  await page.goto(`/funnel/?id=${funnel.id}&processor=${funnel.ids.rows}`);
  await page.getByRole('tab', { name: 'Paste rows' }).click();
  await field(page, 'Rows to add').fill('ООО Ромашка\t12\nАО Вектор\t7');
  await button(page, 'Preview').click();
  await field(page, 'Name of column2').fill('size');
  await page.keyboard.press('Enter');
  await field(page, 'Name of size').waitFor();
  await field(page, 'Name of column1').fill('name');
  await button(page, 'Import').click();
  await seeCount(page, 'rows', 2);

  await page.getByRole('tab', { name: 'Search queries' }).click();
  await field(page, 'Search queries, one a line').fill(' dentists, Kazan \n\nlogistics');
  await button(page, 'Add 2 queries').click();
  await seeCount(page, 'rows', 4);

  await page.getByRole('tab', { name: 'API' }).click();
  const [, body] = /-d '(.*)'/.exec(await page.getByText('addPackets').textContent());
  const { query, variables } = JSON.parse(body);
  await server.query(query, variables);
  expect(await funnel.payloads()).toEqual([
    { name: 'ООО Ромашка', size: 12 },
    { name: 'АО Вектор', size: 7 },
    { query: 'dentists, Kazan' },
    { query: 'logistics' },
    { name: 'Acme' },
  ]);
});

test('an export holds exactly the view or the selection', async () => {
  const { page } = app;
  const funnel = await inputFunnel();
  async function exported(format: string, ...ticks: string[]) {
    await button(page, 'Export').click();
    await page.getByRole('radio', { name: format }).check();
    for (const name of ticks) await dialog(page).getByRole('checkbox', { name }).check();
    return downloaded(page, button(page, 'Download'));
  }
  await funnel.add('rows', [
    { inn: '0274000003', size: 2.5, city: 'Уфа' },
    { inn: '1600000001', size: 30, city: 'Kazan' },
    { inn: '5900000002', size: 99, city: 'Perm' },
    { inn: '7700000003', size: 1, city: 'Tver' },
  ]);
  await funnel.run();
  await openData(page, funnel, 'moved', {
    filter: '{{size}} < 50',
    sort: 'size',
    dir: 'desc',
    hide: 'city',
    add: 'rows.city',
    move: '0:size',
  });
  const csv = await exported('with semicolons', 'Status');
  expect(csv.name).toBe('moved.csv');
  expect(String(csv.content)).toBe(
    '\uFEFFsize;inn;rows.city;_status\r\n30;"=""1600000001""";Kazan;CREATED\r\n2,5;"=""0274000003""";Уфа;CREATED\r\n',
  );

  await tickBox(page, 2).check();
  const workbook = await exported('Excel (XLSX)');
  expect((await readFile(workbook.name, workbook.content)).rows).toEqual([
    { size: 2.5, inn: '0274000003', 'rows.city': 'Уфа' },
  ]);
});

test('an export of more columns than an address holds is downloaded too', async () => {
  const { page } = app;
  const funnel = await inputFunnel();
  const payload = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`Показатель ${n}`, n]));
  await funnel.add('rows', [{ ...payload, secret: 1 }]);
  await openData(page, funnel, 'rows', { hide: 'secret' });
  await button(page, 'Export').click();
  await page.getByRole('radio', { name: 'JSON Lines' }).check();
  const { content } = await downloaded(page, button(page, 'Download'));
  expect(String(content)).toBe(`${JSON.stringify(payload)}\n`);
});
