import { funnelOn, type ApiFunnel } from '../../api/test/funnel-api';
import { mockService } from '../../api/test/services/mock-service';
import {
  button,
  dialog,
  field,
  link,
  node,
  openDialog,
  pickFromMenu,
  see,
  seriousFindings,
  useApp,
  visitorPage,
} from './helpers';

const app = useApp();
let funnel: ApiFunnel;
let runId: string;

beforeAll(async () => {
  funnel = await funnelOn(app.server, [
    { name: 'companies', kind: 'input' },
    {
      name: 'valid',
      kind: 'validate',
      sources: ['companies'],
      filter: '{{inn}} IS NOT NULL',
      config: { fields: { inn: 'inn' } },
    },
  ]);
  await funnel.add('companies', [{ inn: '7707083893' }, { inn: '123' }, { name: 'No INN' }]);
  runId = (await funnel.run()).id;
});

test.each([
  ['en', 'light'],
  ['ru', 'dark'],
] as const)('pages in %s and %s fit 1024 px, pass axe and load nothing from elsewhere', async (locale, colorScheme) => {
  const page = await visitorPage(app, { locale, colorScheme, viewport: { width: 1024, height: 768 } });
  const hosts = new Set<string>();
  page
    .context()
    .on('request', (request) => request.url().startsWith('http') && hosts.add(new URL(request.url()).origin));
  await page.goto(app.server.signInUrl());

  for (const [path, ready] of [
    ['/', 'tbody tr'],
    [`/funnel/?id=${funnel.id}`, '.react-flow__edge'],
    [`/funnel/?id=${funnel.id}&processor=${funnel.ids.valid}`, 'form [role=status]'],
    [`/run/?id=${runId}`, 'tbody tr'],
    ['/connections/', 'h1'],
    ['/tokens/', 'tbody tr'],
    ['/explorer/', '.monaco-editor .view-line .mtki'],
  ]) {
    await page.goto(path);
    await page.locator(ready).first().waitFor({ state: 'attached' });
    const overflow = await page.locator('#content').evaluate((main) => main.scrollWidth - main.clientWidth);
    expect({ path, overflow, findings: await seriousFindings(page) }).toEqual({ path, overflow: 0, findings: [] });
  }
  expect(await page.locator('html').getAttribute('lang')).toBe(locale);
  expect(await page.locator('html').getAttribute('data-mantine-color-scheme')).toBe(colorScheme);
  expect([...hosts]).toEqual([app.server.url]);
});

test('the chosen language is kept, with its plurals and filter errors', async () => {
  const page = await visitorPage(app, { locale: 'en-US' });
  await page.goto(app.server.signInUrl());
  await pickFromMenu(page, 'Language', 'Русский');
  await page.goto(`/funnel/?id=${funnel.id}&processor=${funnel.ids.valid}`);
  await link(page, 'Данные процессора companies: 3 пакета').waitFor();
  await link(page, 'Данные процессора valid: 1 пакет').waitFor();
  await field(page, 'Условия фильтрации входных данных').fill('{{inn}} ~ "1"');
  await see(page, 'Неизвестный оператор ~. Доступны ==, !=, <, <=, >, >=, IN');
});

test('a Russian user meets mistakes, error causes and stop reasons in Russian', async () => {
  const page = await visitorPage(app, { locale: 'ru' });
  await page.goto(app.server.signInUrl());
  await page.goto(`/funnel/?id=${funnel.id}&processor=${funnel.ids.valid}`);
  expect(await page.getByRole('combobox', { name: /значение 1/ }).inputValue()).toBe('ИНН');
  await field(page, 'Имя').fill('a.b');
  await button(page, 'Сохранить').click();
  await see(page, 'В имени процессора не должно быть точек');
  await button(page, 'Не сохранять').click();
  await link(page, 'Завершён').click();
  await see(page, 'В поле «inn» некорректный ИНН');

  const config = { connection: 'absent', url: '/' };
  const paused = await funnelOn(app.server, [
    { name: 'numbers', kind: 'input' },
    { name: 'called', kind: 'http', sources: ['numbers'], config },
  ]);
  await paused.add('numbers', [{ n: 1 }]);
  await paused.run();
  await page.goto(`/funnel/?id=${paused.id}`);
  await see(page, 'Подключения с именем «absent» нет.');
  await link(page, 'Открыть подключения').click();
  await openDialog(button(page, 'Новое подключение'));
  for (const price of ['0,05', '0.05']) {
    await field(page, 'За вызов').clear();
    await field(page, 'За вызов').pressSequentially(price);
    expect(await field(page, 'За вызов').inputValue()).toBe('0,05');
  }
});

test('the chosen theme is kept, and signing out ends the visit', async () => {
  const page = await visitorPage(app, { locale: 'en-US', colorScheme: 'light' });
  await page.goto(app.server.signInUrl());
  await button(page, 'Switch to the dark theme').click();
  await pickFromMenu(page, 'Admin', 'Sign out');
  await see(page, 'Sign in with a link');
  expect(await page.locator('html').getAttribute('data-mantine-color-scheme')).toBe('dark');
  expect(await page.context().cookies()).toEqual([]);
});

test('a token’s link signs a viewer in, until it is revoked', async () => {
  const { page } = app;
  await page.goto('/tokens/');
  await button(page, 'New token').click();
  await field(page, 'Name').fill('guest');
  await button(page, 'Create').click();
  const signInLink = await field(page, 'Sign-in link').inputValue();
  await button(dialog(page), 'Done').click();

  const guest = await visitorPage(app, { locale: 'en-US' });
  await guest.goto('/');
  await see(guest, 'datapackets token');
  await guest.goto(signInLink);
  await guest.goto(`/funnel/?id=${funnel.id}`);
  await node(guest, 'valid').waitFor();
  expect(await button(guest, /^(Run|Add processor|Clear results)$/).count()).toBe(0);

  await button(page.getByRole('row', { name: 'guest' }), 'Revoke').click();
  await button(dialog(page), 'Revoke').click();
  await see(guest, 'Sign in with a link');
});

test('a connection is made, edited without losing its secret, tested and deleted', async () => {
  const { page } = app;
  const service = await mockService(() => ({ json: {} }));
  await page.goto('/connections/');
  await openDialog(button(page, 'New connection'));
  await button(page, 'DaData').click();
  expect(await field(page, 'Base URL').inputValue()).toContain('dadata.ru');
  await field(page, 'Name').fill('crm');
  await field(page, 'Base URL').fill('not an address');
  await page.getByLabel('Secret', { exact: true }).fill('s3cret');
  await button(page, 'Save').click();
  await field(page, 'Base URL').and(page.locator('[aria-invalid=true]')).fill(service.url);
  await button(page, 'Save').click();
  await dialog(page).waitFor({ state: 'detached' });
  // The dialog reads the list too. That answer is still on its way at the save, and must not pass for a newer one.
  await page.route('/graphql', () => undefined, { times: 1 });
  await openDialog(button(page, 'Edit'));
  await field(page, 'Per call').fill('0.05');
  await button(page, 'Save').click();
  await see(page, 'Per call: 0.05');

  await button(page, 'Test').click();
  await button(dialog(page), 'Test').click();
  await see(page, 'The service answered');
  await service.close();
  expect(service.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer s3cret']);
  await page.keyboard.press('Escape');
  await button(page, 'Delete').click();
  await button(dialog(page), 'Delete').click();
  await see(page, 'No connections yet');
});

test('the API explorer’s examples work', async () => {
  const { page } = app;
  await page.goto('/explorer/');
  // The editors load after the page, and until then the button does nothing.
  await page.locator('.graphiql-response .monaco-editor').waitFor({ state: 'attached' });
  for (const [example, answer] of [
    ['Lineage', 'nodes'],
    ['LiveCounts', 'funnelUpdated'],
    ['DeletionPreview', 'confirmation'],
  ]) {
    await page.getByText(example, { exact: true }).first().click();
    await see(page.locator('.graphiql-query-editor .view-lines'), example);
    await page.locator('.graphiql-execute-button-primary').click();
    await see(page.locator('.graphiql-response'), answer);
  }
});
