import { funnelOn } from '../../api/test/funnel-api';
import { enrichConfig, enrichStep, pricedService, searchStep } from '../../api/test/priced-service';
import { button, choose, dialog, downloaded, field, link, see, seeTexts, seriousFindings, useApp } from './helpers';
import { grid, menuItem, openData, seeColumn } from './table-helpers';

const app = useApp();
let service: Awaited<ReturnType<typeof pricedService>>;

beforeAll(async () => {
  service = await pricedService(app.server);
});
afterAll(() => service.close());

/** Each query finds two companies, and the first of them is enriched. */
async function ranFunnel(...queries: string[]) {
  const funnel = await funnelOn(app.server, [
    { name: 'queries', kind: 'input' },
    searchStep('search', 'queries'),
    enrichStep('sized', 'search', { filter: '{{rank}} == 1' }),
  ]);
  await funnel.add(
    'queries',
    queries.map((query) => ({ query })),
  );
  await funnel.run();
  service.takeAsked();
  return funnel;
}

test('a changed filter shows its difference first, and only that is done', async () => {
  const { page } = app;
  const funnel = await ranFunnel('a', 'b');
  async function tryFilter(filter: string) {
    await field(page, 'Filter conditions').fill(filter);
    await button(page, 'Save').click();
  }
  await page.goto(`/funnel/?id=${funnel.id}&processor=${funnel.ids.sized}`);
  await tryFilter('{{queries.query}} == "a"');
  for (const text of [
    '1 filtered packet would now pass',
    'a2 · 2',
    /Likely cost: 0\.10?$/,
    '1 processed packet would now fail',
    'b1 · 1',
  ])
    await see(dialog(page), text);
  expect(await funnel.processor('sized', 'filter')).toEqual({ filter: '{{rank}} == 1' });
  await button(page, 'Apply and delete 1 packet').click();
  await dialog(page).waitFor({ state: 'detached' });
  await button(page, 'Run this processor').waitFor();
  await funnel.run();
  expect(service.takeAsked()).toEqual(['a2']);
  expect(await funnel.values('sized', 'name')).toEqual(['a1', 'a2']);

  await tryFilter('{{name}} == "a1"');
  await page.getByRole('radio', { name: 'Keep it' }).check();
  await button(page, 'Apply filter').click();
  await button(page, 'Run this processor').waitFor();
  expect(await funnel.processor('sized', 'filter counts { total }')).toEqual({
    filter: '{{name}} == "a1"',
    counts: { total: 2 },
  });
});

test('the table marks stale rows, and “Redo stale” replaces only those, from the cache', async () => {
  const { page } = app;
  const funnel = await ranFunnel('c');
  const marks = grid(page).getByRole('img', { name: 'Made by older settings' });
  await openData(page, funnel, 'sized');
  await seeColumn(page, ['c1']);
  await funnel.edit('sized', { config: enrichConfig({ size: 'size', city: 'city' }) });
  await marks.waitFor();
  await funnel.add('queries', [{ query: 'd' }]);
  await funnel.run();
  service.takeAsked();
  await seeColumn(page, ['c1', 'd1']);
  await button(page, 'Stale · 1').click();
  await seeColumn(page, ['c1']);

  await button(page, 'Redo stale…').click();
  await seeTexts(dialog(page).getByRole('cell'), ['sized', '1']);
  await button(dialog(page), 'Redo stale').click();
  await button(page, 'Show all packets').click();
  await seeColumn(page, ['City of d1', 'City of c1'], 4);
  expect([await marks.count(), service.takeAsked()]).toEqual([0, []]);
});

test('yield and cost are shown by query or by a field, as a table and a chart, and exported', async () => {
  const { page } = app;
  const funnel = await ranFunnel('e', 'f');
  await funnel.delete('sized', { mode: 'CURRENT_ONLY', where: { search: 'f1' } });
  const figures = async (origin: string) => {
    const row = page.getByRole('row').filter({ has: page.getByRole('rowheader', { name: origin, exact: true }) });
    await row.waitFor();
    return (await row.getByRole('cell').allTextContents()).map(Number);
  };
  await page.goto(`/funnel/?id=${funnel.id}`);
  await link(page, 'Yield and cost').click();
  expect(await figures('Total')).toEqual([1, 4, 0.4, 0.4, 2, 4, 2]);
  expect(await figures('e')).toEqual([1, 2, 0.2, 0.2, 1, 2, 1]);
  expect(await figures('f')).toEqual([0, 2, 0.2, NaN, 1, 2, 1]);
  await seeTexts(page.getByRole('figure').getByRole('listitem'), ['e1', 'f0']);
  expect(await seriousFindings(page)).toEqual([]);

  await choose(page, 'Group by', 'search.rank');
  expect(await figures('2')).toEqual([0, 0, 0, NaN, 0, 2, 0]);
  await button(page, 'Export').click();
  const { content } = await downloaded(page, menuItem(page, 'JSON'));
  expect(JSON.parse(String(content))).toContainEqual(expect.objectContaining({ origin: '1', leads: 1, calls: 2 }));
});
