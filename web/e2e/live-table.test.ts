import { funnelOn } from '../../api/test/funnel-api';
import { button, eventually, link, see, useApp } from './helpers';
import { column, openData, seeColumn, seeFirstValue, seeStatuses, tickBox } from './table-helpers';

const app = useApp();

const numbers = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => ({ n: from + index }));

async function numbersFunnel(count: number) {
  const funnel = await funnelOn(app.server, [
    { name: 'numbers', kind: 'input' },
    { name: 'kept', kind: 'filter', sources: ['numbers'], filter: '{{n}} != 1' },
  ]);
  await funnel.add('numbers', numbers(0, count));
  return funnel;
}

test('during a run statuses change in place, and rows that leave the view wait for a refresh', async () => {
  const { page } = app;
  const funnel = await numbersFunnel(4);
  await openData(page, funnel, 'numbers', { status: 'CREATED' });
  await tickBox(page, 2).check();
  await funnel.run({ maxPackets: 3 });
  await seeStatuses(page, ['Processed', 'Filtered', 'Processed', 'Created']);
  for (const tab of ['All 4', 'Created 1', 'Processed 2', 'Filtered 1']) await button(page, tab).waitFor();
  expect(await tickBox(page, 2).isChecked()).toBe(true);
  await button(page, 'The view has changed. Refresh').click();
  await seeColumn(page, ['3']);
});

test('an empty page fills up to its size while the rows being read stay put', async () => {
  const { page } = app;
  const funnel = await numbersFunnel(41);
  await openData(page, funnel, 'kept');
  await see(page, 'No packets yet');
  await button(page, 'Run').click();
  await see(page, '1–40 of 40');
  await link(page, 'Completed').waitFor();

  const row = page.locator('tr[data-packet]', { has: tickBox(page, 30) });
  await page.getByRole('grid').press('Control+End');
  await tickBox(page, 30).check();
  const place = await row.boundingBox();
  await funnel.add('numbers', numbers(41, 61));
  await funnel.run();
  await see(page, '1–50 of 60');
  expect(await row.boundingBox()).toEqual(place);
  expect(await tickBox(page, 30).isChecked()).toBe(true);

  await button(page, 'New in this run · 20').click();
  await see(page, '1–20 of 20');
  await seeFirstValue(page, '41');
});

test('paging a sorted table repeats and skips no row while others are added', async () => {
  const { page } = app;
  const funnel = await numbersFunnel(60);
  await openData(page, funnel, 'numbers', { sort: 'n', dir: 'desc', size: '25' });
  await see(page, '1–25 of 60');
  await funnel.add('numbers', numbers(60, 70));
  await button(page, 'The view has changed. Refresh').waitFor();
  expect(await column(page).first().textContent()).toBe('59');
  await button(page, 'Next page').click();
  await seeFirstValue(page, '34');
  await see(page, '36–60 of 70');
});

test('a lost connection is shown, and the page catches up', async () => {
  const { page } = app;
  const funnel = await numbersFunnel(3);
  let cut: () => Promise<void>;
  let isCut = false;
  await page.routeWebSocket(/graphql/, (socket) => {
    if (isCut) return socket.close();
    socket.connectToServer();
    cut = () => socket.close();
  });
  await openData(page, funnel, 'numbers');
  await funnel.run({ maxPackets: 1 });
  await seeStatuses(page, ['Processed', 'Created', 'Created']);
  await eventually(async () => cut !== undefined, true);

  isCut = true;
  await cut();
  await see(page, 'Connection lost');
  await funnel.run();
  await funnel.delete('numbers', { mode: 'WITH_DESCENDANTS', where: { filter: '{{n}} == 0' } });
  await funnel.add('numbers', [{ n: 3, note: 'late' }]);
  isCut = false;
  await seeColumn(page, ['1', '2', '3']);
  await seeColumn(page, ['', '', 'late'], 2);
  await seeStatuses(page, ['Filtered', 'Processed', 'Created']);
  expect(await page.getByText('Connection lost').count()).toBe(0);
});
