import { saveConnection } from '../../api/outbound/connections';
import { funnelOn, type ApiFunnel } from '../../api/test/funnel-api';
import { mockService, type MockService } from '../../api/test/services/mock-service';
import { button, dialog, eventually, link, node, see, seeTexts, seriousFindings, useApp } from './helpers';
import { cell, openData, panel, seeStatuses } from './table-helpers';

const app = useApp();
let service: MockService;
let funnel: ApiFunnel;
let isDown = true;

const HITS = [
  { name: 'Alpha', inn: '7707083893', size: 50 },
  { name: 'Beta', inn: '0274000003', size: 3 },
  { name: 'Gamma', inn: '5000000001', size: 70 },
  { name: 'Alpha again', inn: '7707083893', size: 50 },
  ...Array.from({ length: 21 }, (_, n) => ({ name: `Tiny ${n}`, inn: `t${n}`, size: 1 })),
];

beforeAll(async () => {
  service = await mockService(({ path, query }) => {
    if (path === '/search') return { json: { hits: HITS } };
    if (isDown && query.get('q') === 'Gamma') return { status: 422, json: { message: 'Closed for lunch' } };
    return { json: { phone: '+79000000002', size: 55 } };
  });
  await saveConnection(app.server.services, { name: 'service', baseUrl: service.url });
  const http = (url: string, fields: string[], items?: string) => ({
    kind: 'http',
    config: { connection: 'service', url, items, fields: Object.fromEntries(fields.map((name) => [name, name])) },
  });
  funnel = await funnelOn(app.server, [
    { name: 'queries', kind: 'input' },
    { name: 'search', sources: ['queries'], ...http('/search?q={{query}}', ['name', 'inn', 'size'], 'hits') },
    { name: 'unique', kind: 'dedupe', sources: ['search'], config: { key: '{{inn}}' } },
    {
      name: 'leads',
      sources: ['unique'],
      filter: '{{size}} > 10 AND {{inn}} IS NOT NULL',
      ...http('/company?q={{name}}', ['phone', 'size']),
    },
  ]);
  await funnel.add('queries', [{ query: 'dentists' }]);
  await funnel.run();
});
afterAll(() => service.close());

const section = (name: string) => panel(app.page).getByRole('region', { name, exact: true });

test('a row opens its chain, with what each step added or changed, under a link of its own', async () => {
  const { page, browser } = app;
  await browser.context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await openData(page, funnel, 'leads', { search: 'alpha' });
  await cell(page, 'Alpha').click();
  await button(page, 'Copy the link to this packet').click();
  const copied = () => page.evaluate<string>('navigator.clipboard.readText()');
  await eventually(copied, expect.stringContaining('packet='));
  await page.goto(await copied());

  const steps = section('Lineage').getByRole('group');
  await seeTexts(steps.getByRole('link'), ['queries', 'search', 'unique', 'leads']);
  await seeTexts(steps.nth(0).getByRole('definition'), ['dentists']);
  await see(steps.nth(2), 'Passed on unchanged');
  await seeTexts(steps.nth(3).getByRole('definition'), ['55was 50', '+79000000002']);
  await see(section('Metadata'), /^#\d+$/);
  expect(await seriousFindings(page)).toEqual([]);
});

test('children load on demand, level by level, and open in the panel', async () => {
  const { page } = app;
  const [query] = await funnel.packets('queries');
  await page.goto(`/data/?packet=${query.id}`);
  const children = section('Children');
  await button(children, 'Show more (5 left)').click();
  await see(children, 'Tiny 20');
  expect(await node(page, 'unique').count()).toBe(0);
  await button(children, /^Children of Alpha ·/).click();
  await button(node(page, 'unique'), /^Children of/).click();
  await node(page, 'leads').getByRole('link').click();
  await see(panel(page), 'It has reached the end of the funnel.');
  await cell(page, 'dentists').waitFor();
});

test('a filtered packet shows the failed condition with its value, and a duplicate names the first', async () => {
  const { page } = app;
  await openData(page, funnel, 'unique');
  await cell(page, 'Beta').click();
  await seeTexts(section('What happened next').locator('code, code + p'), ['{{size}} > 10', 'size = 3']);
  await openData(page, funnel, 'search');
  await cell(page, 'Alpha again').click();
  await link(section('What happened next'), /^Alpha ·/).click();
  await panel(page).getByRole('heading', { name: 'Alpha · 7707083893' }).waitFor();
});

test('“Where did it go?” follows an INN or a name to the step where it stopped', async () => {
  const { page } = app;
  async function ask(text: string) {
    await dialog(page).getByRole('searchbox').fill(text);
    await page.keyboard.press('Enter');
  }
  await page.goto(`/funnel/?id=${funnel.id}`);
  await page.getByRole('searchbox', { name: 'Where did it go?' }).fill('0274000003');
  await page.keyboard.press('Enter');
  const record = dialog(page).getByRole('article');
  await see(record, 'Filtered at “leads”');
  await see(record, 'size = 3');
  await seeTexts(record.getByRole('link'), ['Beta · 0274000003 · 3', 'queries: dentists', 'search', 'unique']);

  await ask('Omega');
  await see(dialog(page), 'No record holds “Omega”');
  await ask('alpha');
  await see(record, 'Filtered at “unique”');
  await record.filter({ hasText: 'Reached the end' }).getByRole('link').first().click();
  await see(section('Data'), '+79000000002');
  await page.goBack();
  await see(record, 'Reached the end');
});

test('an error shows its reason, and Retry mends it', async () => {
  const { page } = app;
  await openData(page, funnel, 'unique', { status: 'ERROR' });
  await page.getByRole('gridcell', { name: 'Closed for lunch' }).click();
  await see(section('What happened next'), 'Closed for lunch');
  isDown = false;
  await button(panel(page), 'Retry').click();
  await see(section('Children'), 'Gamma');
  await seeStatuses(page, ['Processed']);
});
