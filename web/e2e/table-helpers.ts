import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import type { ApiFunnel } from '../../api/test/funnel-api';
import { button } from './helpers';

export const grid = (page: Page) => page.getByRole('grid');
export const panel = (page: Page) => page.getByRole('complementary', { name: 'Packet' });
export const header = (page: Page, name: string) => page.getByRole('columnheader', { name, exact: true });
export const cell = (page: Page, name: string) => page.getByRole('gridcell', { name, exact: true });
export const tickBox = (page: Page, row: number) =>
  page.getByRole('checkbox', { name: `Select row ${row}`, exact: true });
export const menuItem = (page: Page, name: string) => page.getByRole('menuitem', { name, exact: true });

export const openData = (page: Page, funnel: ApiFunnel, processor: string, view: Record<string, string> = {}) =>
  page.goto(`/data/?${new URLSearchParams({ processor: funnel.ids[processor], ...view })}`);

export async function pickForColumn(page: Page, column: string, item: string) {
  await button(page, `Options of ${column}`).click();
  await menuItem(page, item).click();
}

/** Waits until what `read` finds on the page equals `expected`, and fails with the difference if it never does. */
export async function eventually(read: () => Promise<unknown>, expected: unknown) {
  for (const deadline = Date.now() + 45_000; ; await sleep(25)) {
    const found = await read();
    try {
      return expect(found).toEqual(expected);
    } catch (difference) {
      if (Date.now() > deadline) throw difference;
    }
  }
}

const texts = (found: Locator) => () => found.allTextContents();

export const seeTexts = (found: Locator, expected: string[]) => eventually(texts(found), expected);
export const seeHeaders = (page: Page, names: string[]) => seeTexts(page.locator('thead th[aria-label]'), names);
export const seeStatuses = (page: Page, statuses: string[]) => seeTexts(grid(page).locator('[data-status]'), statuses);

/** The values of the table's `place`-th column, from 1. */
export const column = (page: Page, place = 1) => page.locator(`td[aria-colindex="${place + 1}"]`);
export const seeColumn = (page: Page, values: string[], place = 1) => seeTexts(column(page, place), values);

export async function downloaded(page: Page, trigger: Locator) {
  const [download] = await Promise.all([page.waitForEvent('download'), trigger.click()]);
  const path = await download.path();
  return { name: download.suggestedFilename(), content: readFileSync(path) };
}
