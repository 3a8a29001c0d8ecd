import { funnelOn, type ApiFunnel } from '../../api/test/funnel-api';
import { button, eventually, field, link, see, seriousFindings, useApp } from './helpers';
import {
  cell,
  grid,
  header,
  menuItem,
  openData,
  panel,
  pickForColumn,
  seeColumn,
  seeFirstValue,
  seeHeaders,
  tickBox,
} from './table-helpers';

const app = useApp();
let funnel: ApiFunnel;

const COMPANIES = [
  { name: 'Яшма', city: 'Kazan', revenue: 900, code: '10' },
  { name: 'ёлка', city: 'Perm', revenue: 12000, code: '9' },
  { name: 'Альфа "А"', city: 'Kazan', code: '100' },
  { name: 'Жук', revenue: 70 },
];
const NAMES = COMPANIES.map(({ name }) => name);
const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';
const range = (count: number) => [...Array(count).keys()];

beforeAll(async () => {
  funnel = await funnelOn(app.server, [
    ...['companies', 'many', 'wide', 'odd', 'empty'].map((name) => ({ name, kind: 'input' })),
    {
      name: 'moved',
      kind: 'set',
      sources: ['companies'],
      filter: '{{revenue}} > 100',
      config: { fields: { city: 'Moscow' } },
    },
    { name: 'unused', kind: 'filter', sources: ['empty'] },
  ]);
  await funnel.add('companies', COMPANIES);
  await funnel.add(
    'many',
    range(1234).map((n) => ({ n, tie: n % 3 || undefined })),
  );
  await funnel.add(
    'wide',
    range(60).map((row) => Object.fromEntries(range(300).map((n) => [`f${n}`, `${row}/${n}`]))),
  );
  await funnel.add('odd', [
    {
      name: MARKUP,
      links: 'https://example.com/a?b=c anna@example.com javascript:alert(1) ftp://example.com/file',
      about: `${'word '.repeat(500)}the end`,
      people: [{ name: 'Anna', phones: ['+79000000002'] }],
      constructor: 1234567.8912,
      'moved.city': 'Ufa',
    },
    { name: 'plain', 'moved.city': 'Omsk' },
  ]);
  await funnel.run();
});

test('a header sorts up, down and not at all, by value or as a dictionary does, with absent values last', async () => {
  const { page } = app;
  await openData(page, funnel, 'companies');
  await seeHeaders(page, ['name', 'city', 'revenue', 'code']);
  await header(page, 'name').click();
  await seeColumn(page, ['Альфа "А"', 'ёлка', 'Жук', 'Яшма']);
  await header(page, 'code').click();
  await seeColumn(page, ['9', '10', '100', ''], 4);
  await header(page, 'code').click();
  await seeColumn(page, ['100', '10', '9', ''], 4);
  expect(await header(page, 'code').getAttribute('aria-sort')).toBe('descending');
  await header(page, 'code').click();
  await seeColumn(page, NAMES);
});

test('status, search and filter narrow the view, which lives in the URL', async () => {
  const { page } = app;
  await openData(page, funnel, 'companies');
  await button(page, 'Filtered 2').click();
  await seeHeaders(page, ['Reason', 'name', 'city', 'revenue', 'code']);
  await seeColumn(page, ['✗ {{revenue}} > 100', '✗ {{revenue}} > 100 (70)']);

  await button(page, 'All 4').click();
  const search = page.getByRole('searchbox');
  await search.fill('city');
  await button(page, 'Show all packets').click();
  await seeColumn(page, NAMES);
  await search.fill('KAZAN');
  await seeColumn(page, ['Яшма', 'Альфа "А"']);

  await button(page, 'Filter').click();
  const filter = field(page, 'Filter the table');
  await filter.and(page.locator(':focus')).fill('{{revenue}} ~ 5');
  await button(page, 'Apply').click();
  await see(page, 'The filter has a mistake');
  await see(page, 'Unknown operator');
  await filter.fill('{{revenue}} > 5');
  await button(page, 'Apply').click();
  await seeColumn(page, ['Яшма']);

  await page.reload();
  await see(page, '1–1 of 1');
  expect([await search.inputValue(), await filter.textContent()]).toEqual(['KAZAN', '{{revenue}} > 5']);
  await page.goBack();
  await page.goBack();
  await seeColumn(page, ['Яшма', 'Альфа "А"']);
});

test('the menus of a cell and of a column write the filter', async () => {
  const { page } = app;
  await openData(page, funnel, 'companies', { filter: '{{code}} > 9 OR {{revenue}} > 0' });
  await cell(page, 'Альфа "А"').click({ button: 'right' });
  await menuItem(page, 'Leave out this value').click();
  await seeColumn(page, ['Яшма', 'ёлка', 'Жук']);
  await pickForColumn(page, 'city', 'Only rows where it is empty');
  await seeColumn(page, ['Жук']);
  expect(await field(page, 'Filter the table').textContent()).toBe(
    '({{code}} > 9 OR {{revenue}} > 0) AND {{name}} != "Альфа \\"А\\"" AND {{city}} IS NULL',
  );
});

test('columns are moved, resized and hidden, and stay so on the next visit', async () => {
  const { page } = app;
  const widthOf = async (name: string) => (await header(page, name).boundingBox())?.width;
  await openData(page, funnel, 'companies');
  await header(page, 'revenue').dragTo(header(page, 'name'));
  await seeHeaders(page, ['revenue', 'name', 'city', 'code']);
  await pickForColumn(page, 'city', 'Move right');
  await seeHeaders(page, ['revenue', 'name', 'code', 'city']);
  await pickForColumn(page, 'code', 'Hide');
  await seeHeaders(page, ['revenue', 'name', 'city']);

  const wider = (await widthOf('name')) + 90;
  const edge = await header(page, 'name').locator('[data-resizer]').boundingBox();
  await page.mouse.move(edge.x + 2, edge.y + 10);
  await page.mouse.down();
  await page.mouse.move(edge.x + 92, edge.y + 10, { steps: 3 });
  await page.mouse.up();
  await page.waitForURL(/width=/);
  expect(page.url()).not.toContain('sort');

  await openData(page, funnel, 'companies');
  await seeHeaders(page, ['revenue', 'name', 'city']);
  await eventually(() => widthOf('name'), wider);
  await button(page, 'Columns 3/4').click();
  await button(page, 'Reset').click();
  await seeHeaders(page, ['name', 'city', 'revenue', 'code']);
});

test('an ancestor’s field becomes a column that sorts and filters', async () => {
  const { page } = app;
  await openData(page, funnel, 'moved');
  await button(page, 'Columns').click();
  await page.getByRole('checkbox', { name: 'companies.city' }).click();
  await page.keyboard.press('Escape');
  await seeColumn(page, ['Kazan', 'Perm'], 5);
  await pickForColumn(page, 'companies.city', 'Sort descending');
  await seeColumn(page, ['Perm', 'Kazan'], 5);
  await cell(page, 'Kazan').click({ button: 'right' });
  await menuItem(page, 'Only rows with this value').click();
  await seeColumn(page, ['Яшма']);
});

test('paging meets the same pages forward and back, under ties and absent values', async () => {
  const { page } = app;
  const sorted = [1, 2, 0].flatMap((tie) => range(1234).filter((n) => n % 3 === tie));
  async function go(to: string, first: number, shown: string) {
    await button(page, to).click();
    await see(page, `${shown} of 1,234`);
    await seeFirstValue(page, String(sorted[first]));
  }
  await openData(page, funnel, 'many', { sort: 'tie' });
  await go('Next page', 50, '51–100');
  await go('Last page', 1200, '1,201–1,234');
  await go('Previous page', 1150, '1,151–1,200');
  await page.reload();
  await go('Next page', 1200, '1,201–1,234');
  await go('First page', 0, '1–50');
  await page.getByLabel('Rows per page').selectOption('1000');
  await see(page, '1–1,000 of');
  await go('Next page', 1000, '1,001–1,234');
});

test('300 columns are crossed by keyboard, found by name, and scroll past a frozen one', async () => {
  const { page } = app;
  await openData(page, funnel, 'wide');
  await pickForColumn(page, 'f2', 'Freeze as the first column');
  await seeColumn(page, expect.arrayContaining(['0/2']));
  await grid(page).press('Control+End');
  await cell(page, '49/299').waitFor();
  for (const name of ['49/2', '49/299']) {
    const { x, y, width } = await cell(page, name).boundingBox();
    expect(await page.evaluate(`document.elementFromPoint(${x + width / 2}, ${y + 15}).textContent`)).toBe(name);
  }
  expect(await page.getByRole('gridcell').count()).toBeLessThan(600);

  await button(page, 'Columns').click();
  await button(page, 'Only the first').click();
  await seeHeaders(page, ['f2']);
  await field(page, /^Find a column/).fill('f277');
  await page.getByRole('checkbox', { name: 'f277' }).click();
  await seeHeaders(page, ['f2', 'f277']);
});

test('the keyboard alone sorts, selects, copies and opens rows', async () => {
  const { page, browser } = app;
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await browser.context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await openData(page, funnel, 'companies');
  await grid(page).waitFor();
  await button(page, 'Export').press('Tab');
  await press('ArrowRight', 'ArrowRight', 'ArrowUp', 'Alt+ArrowDown');
  await menuItem(page, 'Sort ascending').and(page.locator(':focus')).waitFor();
  await press('ArrowDown', 'Enter');
  await seeColumn(page, ['ёлка', 'Яшма', 'Жук', 'Альфа "А"']);

  await press('ArrowDown', 'Control+c', 'Space', 'ArrowDown', 'ArrowDown', 'Shift+Space');
  await see(page, '3 selected');
  expect(await tickBox(page, 4).isChecked()).toBe(false);
  await eventually(() => page.evaluate('navigator.clipboard.readText()'), '12000');

  await press('Enter');
  await panel(page).getByRole('heading', { name: 'Жук' }).waitFor();
  await press('ArrowUp');
  await panel(page).getByRole('heading', { name: 'Яшма' }).waitFor();
  await press('Escape');
  await panel(page).waitFor({ state: 'detached' });
  await press('Tab');
  await button(page, 'Clear selection').and(page.locator(':focus')).waitFor();
});

test('values stay text, only web and mail addresses are links, and long or nested ones open in full', async () => {
  const { page } = app;
  await openData(page, funnel, 'odd');
  await seeColumn(page, ['1234567.8912', ''], 5);
  await see(grid(page), 'name: Anna, phones: (+79000000002)');
  await cell(page, MARKUP).click();
  await button(panel(page), 'Show all').waitFor();
  expect(await page.getByText('the end', { exact: false }).filter({ hasText: 'word' }).count()).toBe(0);
  await button(panel(page), 'Show all').click();
  await see(panel(page), 'word the end');
  await panel(page).getByRole('definition').getByText('+79000000002', { exact: true }).waitFor();

  for (const scope of [grid(page), panel(page).getByRole('region', { name: 'Data', exact: true })]) {
    const links = await scope.locator('a').evaluateAll((found) => found.map((a) => a.getAttribute('href')));
    expect(links).toEqual(['https://example.com/a?b=c', 'mailto:anna@example.com']);
    expect(await scope.locator('img, b').count()).toBe(0);
  }
  expect(await seriousFindings(page)).toEqual([]);
});

test('a field that is named like another processor’s sorts as itself', async () => {
  const { page } = app;
  await openData(page, funnel, 'odd', { only: 'odd.moved.city' });
  await header(page, 'moved.city').click();
  await seeColumn(page, ['Omsk', 'Ufa']);
});

test('empty, failed and missing tables say what to do next', async () => {
  const { page, browser } = app;
  await openData(page, funnel, 'empty');
  await see(page, 'Import a file, paste rows or type search queries.');
  await button(page, 'Processors of this funnel').click();
  await page.getByRole('menuitem', { name: 'unused' }).click();
  await see(page, 'Run the funnel, and the rows appear here');

  await openData(page, funnel, 'companies');
  await grid(page).waitFor();
  await page.route('/graphql', (route) => route.abort());
  await button(page, 'Processed 2').click();
  await see(page, 'The server cannot be reached');
  await page.unroute('/graphql');
  await button(page, 'Try again').click();
  await seeColumn(page, ['Яшма', 'ёлка']);
  expect(browser.errors.splice(0).filter((error) => !error.includes('ERR_FAILED'))).toEqual([]);

  await openData(page, funnel, 'companies', { after: 'no cursor' });
  await button(page, 'Reset the view').click();
  await seeColumn(page, NAMES);

  await page.goto('/data/?processor=99999');
  await link(page, 'Back to funnels').waitFor();
});
