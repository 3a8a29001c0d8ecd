import type { Page } from 'playwright-core';
import type { ApiFunnel } from '../../api/test/funnel-api';
import { button, eventually, seeTexts } from './helpers';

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

export const seeHeaders = (page: Page, names: string[]) => seeTexts(page.locator('thead th[aria-label]'), names);
export const seeStatuses = (page: Page, statuses: string[]) => seeTexts(grid(page).locator('[data-status]'), statuses);

/** The values of the table's `place`-th column, from 1. */
export const column = (page: Page, place = 1) => page.locator(`td[aria-colindex="${place + 1}"]`);
export const seeFirstValue = (page: Page, value: string) => eventually(() => column(page).first().textContent(), value);
export const seeColumn = (page: Page, values: string[], place = 1) => seeTexts(column(page, place), values);
