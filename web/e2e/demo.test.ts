import type { Page } from 'playwright-core';
import { createDemo } from '../../api/files/create-from-example';
import { button, dialog, link, node, see, seeCount, useApp } from './helpers';

const app = useApp();

const rowsWith = (page: Page, status: string) => page.locator(`tbody [data-status=${status}]`);

test('one click runs the demo, and its rows take all four statuses without a reload', async () => {
  const { page, browser, server } = app;
  await createDemo(server.db);
  await browser.context.clearCookies();
  await page.goto(server.signInUrl());
  await link(page, 'demo').click();

  let loads = 0;
  async function watch(processor: string) {
    const tab = await browser.newPage();
    await tab.goto(await link(page, new RegExp(`^Data of ${processor}:`)).getAttribute('href'));
    await tab.getByRole('heading', { name: processor, exact: true }).waitFor();
    return tab.on('load', () => loads++);
  }
  const [queries, unique, withFinances] = [await watch('queries'), await watch('unique'), await watch('withFinances')];
  await rowsWith(queries, 'CREATED').nth(6).waitFor();
  page.on('load', () => loads++);

  await button(page, 'Run').click();
  await page.getByRole('progressbar', { name: 'Progress of checked' }).waitFor({ state: 'attached' });
  await see(rowsWith(queries, 'PROCESSED').nth(6), 'Processed');
  await see(rowsWith(unique, 'ERROR'), 'Error');
  await see(rowsWith(withFinances, 'FILTERED'), 'Filtered');
  await link(page, 'Completed').waitFor({ timeout: 120_000 });
  await link(node(page, 'unique'), 'Errors 19').waitFor();
  await seeCount(page, 'leads', 149);
  await see(
    page.getByRole('list', { name: 'Records at each step' }).getByRole('listitem').filter({ hasText: 'large' }),
    '58%',
  );

  await button(page, 'Clear results').click();
  await button(dialog(page), /^Clear/).click();
  await seeCount(page, 'leads', 0);
  await rowsWith(queries, 'CREATED').nth(6).waitFor();
  expect(loads).toBe(0);
});
