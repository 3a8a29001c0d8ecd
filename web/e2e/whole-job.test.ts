import type { Page } from 'playwright-core';
import { mockService, type MockService } from '../../api/test/services/mock-service';
import { AI_KEY, completion, openAiApi } from '../../api/test/services/openai';
import {
  button,
  dialog,
  downloaded,
  field,
  link,
  node,
  openDialog,
  pickFromMenu,
  see,
  seeCount,
  seeTexts,
  seriousFindings,
  useApp,
} from './helpers';

const app = useApp();
const companies = Array.from({ length: 40 }, (_, n) => `Company ${n},${n % 4 === 3 ? 'closed' : 'active'}`);
const file = {
  name: 'companies.csv',
  mimeType: 'text/csv',
  buffer: Buffer.from(['name,status', ...companies].join('\n')),
};

let registry: MockService;
let model: MockService;
let letLastCompanyThrough: () => void;

beforeAll(async () => {
  const lastCompanyMayPass = new Promise<void>((resolve) => (letLastCompanyThrough = resolve));
  registry = await mockService(async ({ query }) => {
    if (query.get('name') === 'Company 38') await lastCompanyMayPass;
    return { json: { staff: { count: 100 + Number(query.get('name').split(' ')[1]) } } };
  });
  model = await mockService(openAiApi((prompt) => completion(`Pitch for ${prompt}`)));
});
afterAll(() => Promise.all([registry.close(), model.close()]));

async function beginProcessor(page: Page, kind: string, name: string) {
  await button(page, 'Add processor').click();
  await button(dialog(page), kind).click();
  await page.getByRole('heading', { name: 'New processor' }).waitFor();
  await field(page, 'Name').fill(name);
}

async function saveProcessor(page: Page, name: string) {
  await button(page, 'Save').click();
  await page.getByRole('heading', { name, exact: true }).waitFor();
}

async function addConnection(page: Page, name: string, service: MockService, secret: string) {
  await openDialog(button(page, 'New'));
  await field(dialog(page), 'Name').fill(name);
  await field(page, 'Base URL').fill(service.url);
  await page.getByLabel('Secret', { exact: true }).fill(secret);
  await field(page, 'Per call').fill('0.5');
  await button(dialog(page), 'Save').click();
  await dialog(page).waitFor({ state: 'detached' });
}

test('an analyst gets from an empty screen to exported leads by clicks alone', async () => {
  const { page } = app;
  await page.goto('/');
  await see(page, 'No funnels yet');
  await button(page, 'New funnel').click();
  await field(page, 'Name').fill('Leads');
  await button(page, 'Create').click();

  await page.getByLabel('Choose a file').setInputFiles(file);
  await button(dialog(page), 'Import').click();
  await seeCount(page, 'input', 40);

  await beginProcessor(page, 'Filter', 'active');
  await field(page, 'Filter conditions').fill('{{status}} = "active"');
  await see(page, 'Use the operator == to compare, not =.');
  await seeTexts(page.locator('.cm-lintRange-error'), ['=']);
  const [refusal] = await Promise.all([
    page.waitForResponse((response) => response.request().postData()?.includes('AddProcessor')),
    button(page, 'Save').click(),
  ]);
  expect((await refusal.json()).data.result).toMatchObject({ processor: null, userErrors: [{ field: ['filter'] }] });
  await field(page, 'Filter conditions').fill('{{status}} == "active"');
  await see(page, '30 of 40 would pass');
  await saveProcessor(page, 'active');

  await beginProcessor(page, 'HTTP request', 'staffed');
  await button(page, 'Save').click();
  await see(page, 'Fill this in.');
  await addConnection(page, 'registry', registry, 'registry-key');
  await field(page, 'URL').fill('/company?name={{name}}');
  await button(page, 'Add a field').click();
  await field(page, 'Fields: name 1').fill('employees');
  await field(page, 'Fields: value 1').fill('staff.count');
  await see(page, 'There are no packets to try this on yet.');
  expect(await seriousFindings(page)).toEqual([]);
  await saveProcessor(page, 'staffed');

  await beginProcessor(page, 'AI', 'pitched');
  await addConnection(page, 'model', model, AI_KEY);
  await field(page, 'Model').fill('small');
  await field(page, 'Prompt').fill('{{input.name}} with {{employees}} people');
  await saveProcessor(page, 'pitched');
  await button(page.getByRole('complementary'), 'Close').click();

  await button(page, 'Try on 10').click();
  await link(page, 'Completed').waitFor();
  await seeCount(page, 'pitched', 8);

  const watcher = await app.browser.newPage();
  await watcher.goto(page.url());
  await seeCount(watcher, 'pitched', 8);
  await button(page, 'Run').click();
  await dialog(page)
    .getByRole('row', { name: /^active 30 22/ })
    .waitFor();
  await button(page, 'Start the run').click();
  await seeCount(watcher, 'pitched', 29);
  await link(watcher, 'Running').click();
  await see(watcher.getByRole('row', { name: /^staffed/ }), '21 of 22');
  letLastCompanyThrough();
  await see(watcher, 'Completed');
  await see(node(watcher, 'Tokens'), '880');
  expect([registry.requests.length, model.requests.length]).toEqual([30, 30]);

  await link(page, 'Data of pitched: 30 packets').click();
  await page.getByRole('gridcell', { name: 'Company 5', exact: true }).click();
  const lineage = page.getByRole('region', { name: 'Lineage' });
  await see(node(lineage, 'input'), 'Company 5');
  await see(node(lineage, 'staffed'), '105');
  await button(page.getByRole('complementary'), 'Close').click();

  await button(page, 'Export').click();
  await page.getByRole('radio', { name: 'JSON', exact: true }).check({ force: true });
  const leads = JSON.parse(String((await downloaded(page, button(page, 'Download'))).content));
  expect(leads).toHaveLength(30);
  expect(leads).toContainEqual({
    name: 'Company 5',
    status: 'active',
    employees: 105,
    answer: 'Pitch for Company 5 with 105 people',
  });

  await page.getByRole('checkbox', { name: 'Select row 1', exact: true }).check();
  await button(page, 'Delete…').click();
  await button(dialog(page), 'Delete 1 packet').click();
  await link(page, 'Leads').click();
  await seeCount(page, 'pitched', 29);
  await pickFromMenu(page, 'Actions for Leads', 'Delete funnel');
  await button(dialog(page), 'Delete funnel').click();
  await see(page, 'No funnels yet');
});
