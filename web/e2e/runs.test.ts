import { saveConnection } from '../../api/outbound/connections';
import { addPackets } from '../../api/packets/add-packets';
import { pauseRun } from '../../api/runs/stop-run';
import { funnelOn } from '../../api/test/funnel-api';
import { mockService, type MockService } from '../../api/test/services/mock-service';
import { button, dialog, field, link, node, openDialog, see, seeCount, seriousFindings, useApp } from './helpers';

const app = useApp();
let service: MockService;
let broken: string[] = [];

beforeAll(async () => {
  service = await mockService(({ query }) =>
    broken.includes(query.get('n')) ? { status: 400, json: {} } : { json: { size: 5 } },
  );
  await saveConnection(app.server.services, { name: 'sizes', baseUrl: service.url, pricePerCall: 2 });
});
afterAll(() => service.close());

async function openPaidFunnel(rows: number, rules = {}) {
  const config = { connection: 'sizes', url: '/?n={{n}}', fields: { size: 'size' }, cacheDays: 0, concurrency: 1 };
  const funnel = await funnelOn(app.server, [
    { name: 'numbers', kind: 'input' },
    { name: 'sized', kind: 'http', sources: ['numbers'], config, ...rules },
  ]);
  await funnel.add(
    'numbers',
    Array.from({ length: rows }, (_, n) => ({ n })),
  );
  await app.page.goto(`/funnel/?id=${funnel.id}`);
  service.requests.length = 0;
  return funnel;
}

test('a paid run is estimated first, pauses at its budget, and resumes with a larger one', async () => {
  const { page } = app;
  const estimate = async () => {
    await openDialog(button(page, 'Run'));
    const row = dialog(page).getByRole('row', { name: /^sized/ });
    await row.waitFor();
    return row.getByRole('cell').allTextContents();
  };
  await openPaidFunnel(30, { filter: '{{n}} < 25' });
  expect(await estimate()).toEqual(['sized', '30', '25', expect.any(String), 'unknown', 'unknown', 'unknown']);
  await button(dialog(page), 'Cancel').click();
  expect(service.requests).toHaveLength(0);

  await button(page, 'Try on 10').click();
  await link(page, 'Completed').waitFor();
  expect(await estimate()).toEqual(['sized', '20', '15', expect.any(String), '15', '0', '30.00']);
  await field(dialog(page), 'Calls').fill('5');
  await button(page, 'Start the run').click();
  await see(page, 'The budget is spent');
  expect(service.requests).toHaveLength(15);

  await link(page, 'Paused').click();
  await see(node(page, 'Calls'), 'of 5');
  expect(await node(page, 'Duration').textContent()).toBe('Duration—Paused');
  await openDialog(button(page, 'Resume'));
  await field(dialog(page), 'Calls').fill('100');
  await button(dialog(page), 'Resume').click();
  await see(page, 'Completed');
  await see(node(page, 'Cost'), '30');
  expect(service.requests).toHaveLength(25);
});

test('the run page groups errors, links to their packets and retries them', async () => {
  const { page } = app;
  broken = ['1', '3'];
  const funnel = await openPaidFunnel(5);
  await page.goto(`/run/?id=${(await funnel.run()).id}`);
  await link(page, 'Show 2 packets').waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  await link(page, 'Show 2 packets').click();
  await page.locator('tbody [data-status=ERROR]').nth(1).waitFor();
  expect(await page.locator('tbody [data-status]').count()).toBe(2);

  broken = [];
  await page.goBack();
  await button(page, 'Retry errors').click();
  await see(page, '2 of 2');
  await see(page, 'Completed');
  expect(await funnel.values('sized', 'n')).toEqual([0, 1, 2, 3, 4]);
});

test('an interrupted run says so, and is resumed and cancelled', async () => {
  const { page } = app;
  const funnel = await openPaidFunnel(1000, { packetsPerSecond: 1 });
  const run = await funnel.start();
  await link(page, 'Running').waitFor();
  await app.server.db.transaction((tx) => pauseRun(tx, Number(run.id), { code: 'INTERRUPTED', message: 'Ctrl-C' }));
  await see(page, 'The run was interrupted');
  await button(page, 'Resume').click();
  await page.getByRole('progressbar', { name: 'Progress of sized' }).waitFor({ state: 'attached' });
  await button(page, 'Cancel run').click();
  await link(page, 'Cancelled').waitFor();
  await button(page, 'Run').waitFor();
});

test('one processor is run by itself, and a run with nothing to do says so', async () => {
  const { page } = app;
  await openPaidFunnel(3);
  await button(page, 'Settings of sized').click();
  await openDialog(button(page, 'Run this processor'));
  await field(page, 'At most this many packets per processor').fill('2');
  await dialog(page)
    .getByRole('row', { name: /^sized 3 2 / })
    .waitFor();
  await button(page, 'Start the run').click();
  await seeCount(page, 'sized', 2);
  await button(page.getByRole('complementary'), 'Try on 10').click();
  await seeCount(page, 'sized', 3);
  await button(page.getByRole('complementary'), 'Try on 10').click();
  await see(page, 'The run found nothing new');
  expect(service.requests).toHaveLength(3);

  await button(page.getByRole('complementary'), 'Close').click();
  await page.getByRole('tab', { name: 'Runs' }).click();
  await see(page, 'Nothing new to process');
  expect(await page.getByRole('tabpanel').getByRole('link').allTextContents()).toEqual([
    expect.stringContaining('Nothing new to process'),
    expect.stringMatching(/1 packet made.*Cost: 2/),
    expect.stringMatching(/2 packets made.*Cost: 4/),
  ]);
});

test('counts catch up after the server restarts, without a reload or polling', async () => {
  const { page, server, browser } = app;
  const funnel = await openPaidFunnel(3);
  await seeCount(page, 'numbers', 3);
  const requests: string[] = [];
  page.on('request', (request) => requests.push(new URL(request.url()).pathname));
  page.on('load', () => requests.push('reload'));

  await server.restart(async () => {
    await see(page, 'Connection lost');
    await addPackets(server.db, Number(funnel.ids.numbers), [{ n: 3 }, { n: 4 }]);
  });
  await seeCount(page, 'numbers', 5);
  await funnel.run();
  await seeCount(page, 'sized', 5);
  expect(await page.getByText('Connection lost').count()).toBe(0);
  expect(requests.filter((path) => path === '/graphql' || path === 'reload')).toEqual([]);
  // Chromium itself logs each attempt to reach the stopped server.
  expect(browser.errors.splice(0).filter((error) => !/^WebSocket connection|net::ERR_/.test(error))).toEqual([]);
});
