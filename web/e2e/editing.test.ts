import { funnelOn } from '../../api/test/funnel-api';
import { button, choose, dialog, eventually, field, link, node, pickFromMenu, see, seeTexts, useApp } from './helpers';

const app = useApp();

async function openFunnel(processor?: string) {
  const funnel = await funnelOn(app.server, [
    { name: 'companies', kind: 'input' },
    { name: 'more', kind: 'input' },
    { name: 'labelled', kind: 'set', sources: ['companies'], config: { fields: { label: '{{name}}' } } },
  ]);
  await funnel.add('companies', [
    { name: 'Alpha', city: 'Kazan' },
    { name: 'Beta', city: 'Kazan' },
    { name: 'Gamma', city: 'Perm' },
  ]);
  await app.page.goto(`/funnel/?id=${funnel.id}&processor=${funnel.ids[processor] ?? ''}`);
  return funnel;
}

test('a filter is put together from suggestions with the keyboard alone', async () => {
  const { page } = app;
  const funnel = await openFunnel();
  await button(page, 'Settings of labelled').press('Enter');
  const filter = field(page, 'Filter conditions');
  await filter.pressSequentially('{{companies.ci');
  for (const suggestion of [/^companies\.city/, /^==/, /^"Kazan"/]) {
    await page.getByRole('option', { name: suggestion, selected: true }).waitFor();
    await page.locator('.cm-tooltip-autocomplete-disabled').waitFor({ state: 'detached' });
    // CodeMirror ignores keys for the first 75 ms of a list, as they were not meant for it.
    await page.waitForTimeout(100);
    await page.keyboard.press('Tab');
  }
  await see(page, '2 of 3 would pass');
  await button(page, 'Show samples').press('Enter');
  await page.getByRole('cell', { name: 'Perm', exact: true }).waitFor();
  await filter.press('Control+Enter');
  await button(page, 'Run this processor').waitFor();
  expect(await funnel.processor('labelled', 'filter')).toEqual({ filter: '{{companies.city}} == "Kazan"' });
});

test('a template shows its result, and hints at a field that no packet has', async () => {
  const { page } = app;
  await openFunnel('labelled');
  await see(page, 'On a real packet: Alpha');
  await field(page, 'Fields: value 1').fill('{{name}} {{nmae}}');
  await see(page, 'No packet has the field "nmae".');
  await seeTexts(page.locator('.cm-lintRange-warning'), ['{{nmae}}']);
});

test('mistakes show at their fields, and unsaved changes are not lost by a click', async () => {
  const { page } = app;
  const funnel = await openFunnel('labelled');
  await button(page, 'Add a field').click();
  await field(page, 'Fields: name 2').fill('label');
  await see(page, 'This name is used twice.');
  await field(page, 'Fields: name 2').fill('place');
  await field(page, 'Name').fill('more');
  await button(page, 'Save').click();
  await field(page, 'Name').and(page.locator('[aria-invalid=true]')).waitFor();

  for (const wayOut of [button(page, 'Settings of companies'), link(page, 'Connections')]) {
    await wayOut.click();
    await button(dialog(page), 'Cancel').click();
  }
  await field(page, 'Name').fill('tagged');
  await page.getByText('Another processor is named').waitFor({ state: 'detached' });
  await button(page, 'Save').click();
  await node(page, 'tagged').waitFor();
  expect((await funnel.processor('labelled', 'config')).config).toEqual({ fields: { label: '{{name}}', place: '' } });
});

test('nested settings and JSON are written through the form', async () => {
  const { page } = app;
  const funnel = await openFunnel('companies');
  await button(page, 'Add processor').click();
  await field(page, 'Find a kind').fill('any JSON API');
  await page.keyboard.press('Enter');
  await choose(page, 'Method', 'POST');
  await field(page, 'URL').fill('https://crm.example/leads');
  await field(page, 'Body').fill('{"title": ');
  await button(page, 'Save').click();
  await see(page, 'This is not valid JSON');
  await field(page, 'Body').fill('{"title": "{{name}}"}');
  await button(page, 'More settings').click();
  await field(page, 'Process only when').fill('{{city}} == "Perm"');
  await see(page, '1 of 3 would pass');
  await field(page, 'Packets per run').fill('2');
  await button(page, 'Save').click();
  await node(page, 'http').waitFor();

  const { definition } = await funnel.ask(`{ funnel(id: ${funnel.id}) { definition } }`);
  expect(definition.processors.at(-1)).toEqual({
    name: 'http',
    kind: 'http',
    sources: ['companies'],
    when: '{{city}} == "Perm"',
    maxPackets: 2,
    config: { method: 'POST', url: 'https://crm.example/leads', body: { title: '{{name}}' } },
  });
});

test('fields that are named without braces are suggested too', async () => {
  const { page } = app;
  const funnel = await openFunnel('more');
  await button(page, 'Add processor').click();
  await button(dialog(page), 'Look up').click();
  await choose(page, 'Table', 'companies');
  await choose(page, 'Match on: name 1', 'city');
  await field(page, 'Match on: value 1').fill('{{town}}');
  await button(page, 'Save').click();
  await page.getByLabel('From companies to lookup').waitFor({ state: 'attached' });
  const { definition } = await funnel.ask(`{ funnel(id: ${funnel.id}) { definition } }`);
  expect(definition.processors.at(-1).config).toEqual({ table: 'companies', match: { city: '{{town}}' } });
});

test('the keyboard reaches the end of a funnel that is too long for the screen', async () => {
  const { page, server } = app;
  const steps = Array.from({ length: 20 }, (_, n) => ({ name: `s${n + 1}`, kind: 'filter', sources: [`s${n}`] }));
  const { id } = await funnelOn(server, [{ name: 's0', kind: 'input' }, ...steps]);
  await page.goto(`/funnel/?id=${id}`);
  await button(page, 'Add a processor after s19').press('Tab');
  await page.waitForFunction(() => document.activeElement.getBoundingClientRect().bottom < innerHeight);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 's20' }).waitFor();
});

test('the examples’ settings open without a mistake or an unsaved change', async () => {
  const { page, server } = app;
  const { examples } = await server.query('{ examples { name definition } }');
  for (const { name, definition } of examples.filter((example) => example.name !== 'demo')) {
    await page.goto('/');
    await button(page, 'New funnel').click();
    await button(page, name).click();
    await button(page, 'Create').click();
    for (const processor of definition.processors.filter(({ kind }) => kind !== 'input')) {
      await button(page, `Settings of ${processor.name}`).press('Enter');
      await page.getByRole('heading', { name: processor.name, exact: true }).waitFor();
      await button(page, 'Run this processor').waitFor();
      if (processor.config?.connection) await see(page, `no connection named “${processor.config.connection}”`);
      expect(await page.locator('[aria-invalid=true]').count()).toBe(0);
    }
  }
});

test('a funnel that is deleted elsewhere goes from the page', async () => {
  const funnel = await openFunnel();
  await node(app.page, 'labelled').waitFor();
  await funnel.deleteFunnel();
  await see(app.page, 'Nothing here');
});

test('the list follows what is done to its funnels elsewhere', async () => {
  const { page, server } = app;
  const watched = await funnelOn(server, [{ name: 'rows', kind: 'input' }], { name: 'Watched' });
  const row = (name: string) => page.getByRole('row').filter({ has: link(page, name) });
  await page.goto('/');
  await field(page, 'Find a funnel').fill('Watched');
  await watched.add('rows', [{ n: 1 }, { n: 2 }]);
  await row('Watched').getByRole('cell', { name: '2', exact: true }).waitFor();

  await funnelOn(server, [{ name: 'rows', kind: 'input' }], { name: 'Watched too' });
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  await row('Watched too').waitFor();
  await watched.deleteFunnel();
  await seeTexts(page.getByRole('table').getByRole('link'), ['Watched too']);
});

test('an edit made elsewhere is not overwritten without asking', async () => {
  const { page } = app;
  const funnel = await openFunnel('labelled');
  await field(page, 'Name').fill('mine');
  await funnel.edit('labelled', { name: 'theirs', maxPackets: 7 });
  await see(page, 'was changed in another tab');
  await field(page, 'Filter conditions').press('Control+Enter');
  await see(page, 'Nothing was overwritten');
  expect(await funnel.processor('labelled', 'name')).toEqual({ name: 'theirs' });

  await button(page, 'Keep my changes').click();
  await button(page, 'Save').click();
  await node(page, 'mine').waitFor();
  expect(await funnel.processor('labelled', 'name maxPackets')).toEqual({ name: 'mine', maxPackets: 7 });
});

test('processors are connected by dragging, and deleted after a preview', async () => {
  const { page } = app;
  const funnel = await openFunnel();
  await see(page, '3 waiting');
  await node(page, 'more')
    .locator('[data-handleid=out]')
    .dragTo(node(page, 'labelled').locator('[data-handleid=in]'), { steps: 5 });
  await page.getByLabel('From more to labelled').waitFor({ state: 'attached' });
  expect((await funnel.processor('labelled', 'sources { name }')).sources).toEqual([
    { name: 'companies' },
    { name: 'more' },
  ]);

  await button(page, 'Settings of labelled').click();
  await button(page, 'Delete processor').click();
  await button(dialog(page), 'Delete processor').click();
  await node(page, 'labelled').waitFor({ state: 'detached' });
});

test('an edit marks older results as stale on the node, until they are redone', async () => {
  const { page } = app;
  const funnel = await openFunnel('labelled');
  await funnel.run();
  await field(page, 'Fields: value 1').fill('{{name}} of {{city}}');
  await button(page, 'Save').click();
  await see(node(page, 'labelled'), '3 stale');
  await button(page, 'Redo stale').click();
  await button(dialog(page), 'Redo stale').click();
  await page.getByText('3 stale').waitFor({ state: 'detached' });
  await eventually(() => funnel.values('labelled', 'label'), ['Alpha of Kazan', 'Beta of Kazan', 'Gamma of Perm']);
  await link(page, 'Completed').waitFor();
});

test('a funnel is renamed, copied, downloaded, uploaded and deleted', async () => {
  const { page, server } = app;
  const { id } = await openFunnel();
  const named = async (action: string, name: string) => {
    await pickFromMenu(page, /^Actions for/, action);
    await field(dialog(page), 'Name').fill(name);
    await button(dialog(page), action).click();
    await page.getByRole('heading', { name, exact: true }).waitFor();
  };
  await named('Rename', 'Original');
  await named('Make a copy', 'Copy');
  const [download] = await Promise.all([page.waitForEvent('download'), pickFromMenu(page, /^Actions for/, /Download/)]);
  expect(download.suggestedFilename()).toBe('Copy.yaml');
  await pickFromMenu(page, /^Actions for/, 'Delete funnel');
  await button(dialog(page), 'Delete funnel').click();

  await button(page, 'New funnel').click();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'A funnel file').click()]);
  await chooser.setFiles(await download.path());
  await page.getByRole('button', { name: 'A funnel file', pressed: true }).waitFor();
  await field(dialog(page), 'Name').fill('Uploaded');
  await button(page, 'Create').click();
  await node(page, 'labelled').waitFor();

  const { funnels } = await server.query('{ funnels { id name definition } }');
  const original = funnels.find((funnel) => funnel.id === id);
  expect(funnels.find(({ name }) => name === 'Uploaded').definition).toEqual({
    ...original.definition,
    name: 'Uploaded',
  });
  expect(funnels.map(({ name }) => name)).not.toContain('Copy');
});

test('a schedule and automatic runs are saved with their budgets', async () => {
  const { page } = app;
  const funnel = await openFunnel();
  await page.getByRole('tab', { name: 'Automation' }).click();
  await page.getByRole('switch', { name: 'Run on a schedule' }).check({ force: true });
  await field(page, 'Cron expression').fill('often');
  await button(page, 'Save').click();
  await field(page, 'Cron expression').and(page.locator('[aria-invalid=true]')).waitFor();
  await choose(page, 'Repeat', 'Every Monday at 9:00');
  await page.getByRole('combobox', { name: 'Time zone' }).fill('Moscow');
  await page.getByRole('option', { name: 'Europe/Moscow' }).click();
  await field(page, 'Cost').fill('0.5');
  await page.getByRole('switch', { name: 'Run when new input arrives' }).check({ force: true });
  await field(page, 'Calls').last().fill('200');
  // The answer to the save comes after the run that it set off, and must not undo that.
  await page.route(
    '/graphql',
    async (route) => {
      const response = await route.fetch();
      await link(page, 'Completed').waitFor();
      await route.fulfill({ response });
    },
    { times: 1 },
  );
  await button(page, 'Save').click();
  await see(page, 'Next run:');
  await link(page, 'Completed').waitFor();
  await page.getByRole('img', { name: 'Runs when new input arrives' }).waitFor();
  expect(
    await funnel.ask(
      `{ funnel(id: ${funnel.id}) { schedule { cron timeZone budget { cost } } autoRun { budget { calls } } } }`,
    ),
  ).toEqual({
    schedule: { cron: '0 9 * * 1', timeZone: 'Europe/Moscow', budget: { cost: 0.5 } },
    autoRun: { budget: { calls: 200 } },
  });

  await page.getByRole('tab', { name: 'Runs' }).click();
  await see(page, '3 packets made');
  await funnel.add('companies', [{ name: 'Delta' }]);
  await see(page, 'On new input');
  await see(page, '1 packet made');
});
