import { funnelOn } from '../../api/test/funnel-api';
import { button, dialog, pickFromMenu, see, seeTexts, seriousFindings, useApp, visitorPage } from './helpers';
import { cell, openData, panel, seeColumn, tickBox } from './table-helpers';

const app = useApp();

async function ranFunnel(count = 4) {
  const funnel = await funnelOn(app.server, [
    { name: 'numbers', kind: 'input' },
    { name: 'kept', kind: 'filter', sources: ['numbers'] },
    { name: 'labelled', kind: 'set', sources: ['kept'], config: { fields: { label: '#{{numbers.n}}' } } },
  ]);
  await funnel.add(
    'numbers',
    Array.from({ length: count }, (_, n) => ({ n })),
  );
  await funnel.run();
  const totals = () => Promise.all(Object.keys(funnel.ids).map(async (name) => (await funnel.packets(name)).length));
  return { ...funnel, totals };
}

const seeImpact = (cells: string[]) => seeTexts(dialog(app.page).getByRole('cell'), cells);

test('ticked rows go with their descendants, and another tab follows', async () => {
  const { page, browser } = app;
  const funnel = await ranFunnel();
  const other = await browser.newPage();
  await openData(other, funnel, 'labelled');
  await cell(other, '#1').click();
  await see(panel(other), 'Lineage');

  await openData(page, funnel, 'kept');
  await tickBox(page, 1).check();
  await tickBox(page, 3).click({ modifiers: ['Shift'] });
  await button(page, 'Delete…').click();
  await seeImpact(['kept', '3', 'labelled', '3', 'Total', '6']);
  await button(page, 'Delete 6 packets').click();
  await seeColumn(page, ['3']);
  await button(page, 'Delete…').waitFor({ state: 'detached' });

  await seeColumn(other, ['3']);
  await button(other, 'All 1').waitFor();
  await see(panel(other), 'This packet is not there');
  expect(await funnel.totals()).toEqual([4, 1, 1]);
});

test('all that match the view go alone, after a word on what loses its parent and its values', async () => {
  const { page } = app;
  const funnel = await ranFunnel(40);
  await openData(page, funnel, 'numbers', { filter: '{{n}} >= 10', size: '25' });
  await page.getByRole('checkbox', { name: 'Select this page' }).check();
  await button(page, 'Select all 30 that match this view').click();
  await button(page, 'Delete…').click();
  await page.getByRole('radio', { name: 'Only the chosen packets' }).check();
  await seeImpact(['numbers', '30']);
  await see(dialog(page), '30 packets stay but lose their parent.');
  await see(dialog(page), 'labelled {{numbers.n}}');
  expect(await seriousFindings(page)).toEqual([]);
  await button(page, 'Delete 30 packets').click();
  await see(page, 'No packet matches this view');
  expect(await funnel.totals()).toEqual([10, 40, 40]);
});

test('clearing a processor warns of duplicates, and deletes nothing that the preview did not show', async () => {
  const { page } = app;
  const funnel = await ranFunnel();
  await openData(page, funnel, 'kept');
  await pickFromMenu(page, 'More actions', 'Delete all packets');
  await see(dialog(page), 'A rerun would duplicate them');
  await page.getByRole('checkbox', { name: 'Clear downstream too' }).check();
  await seeImpact(['kept', '4', 'labelled', '4', 'Total', '8']);

  await funnel.add('numbers', [{ n: 4 }]);
  await funnel.run();
  await button(page, 'Delete 8 packets').click();
  await see(dialog(page), 'nothing was deleted');
  expect(await funnel.totals()).toEqual([5, 5, 5]);
  await button(page, 'Delete 10 packets').click();
  await see(page, 'No packets yet');
  expect(await funnel.totals()).toEqual([5, 0, 0]);
});

test('a viewer reads and exports in Russian, and is offered nothing that changes data', async () => {
  const { server } = app;
  const funnel = await ranFunnel(2);
  const page = await visitorPage(app, {
    locale: 'ru-RU',
    colorScheme: 'dark',
    viewport: { width: 1024, height: 700 },
  });
  await page.request.get(server.signInUrl(await server.tokenFor('VIEWER')));
  await openData(page, funnel, 'numbers');
  await page.getByRole('checkbox', { name: 'Выбрать всю страницу' }).check();
  await cell(page, '0').click();
  await see(page, 'Что было дальше');
  expect(await button(page, /Удалить|Добавить данные|Запустить/).count()).toBe(0);
  expect(await seriousFindings(page)).toEqual([]);
  await button(page, 'Экспорт').click();
  await see(dialog(page), 'Экспорт: 2 пакета');
});
