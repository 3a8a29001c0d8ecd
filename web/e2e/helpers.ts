import { source as axeSource } from 'axe-core';
import type { Locator, Page } from 'playwright-core';
import { openBrowser } from '../../api/test/browser';
import { startTestServer, type TestServer } from '../../api/test/server';

type Scope = Page | Locator;

jest.setTimeout(240_000);

/** One server and one browser for a test file. Each test gets a new page, and fails on a console error. */
export function useApp() {
  const app = {} as { server: TestServer; browser: Awaited<ReturnType<typeof openBrowser>>; page: Page };
  beforeAll(async () => {
    app.server = await startTestServer();
    app.browser = await openBrowser(app.server, { reducedMotion: 'reduce' });
  });
  beforeEach(async () => {
    app.page = await app.browser.newPage();
  });
  afterEach(async () => {
    const errors = app.browser.errors.splice(0);
    await Promise.all(app.browser.context.pages().map((page) => page.close()));
    expect(errors).toEqual([]);
  });
  afterAll(async () => {
    await app.browser?.close();
    await app.server?.close();
  });
  return app;
}

export const button = (scope: Scope, name: string | RegExp) => scope.getByRole('button', { name, exact: true });
export const link = (scope: Scope, name: string | RegExp) => scope.getByRole('link', { name, exact: true });
export const field = (scope: Scope, name: string | RegExp) => scope.getByRole('textbox', { name, exact: true });
export const dialog = (page: Page) => page.getByRole('dialog');
export const node = (page: Page, name: string) => page.getByRole('group', { name, exact: true });
export const see = (scope: Scope, text: string | RegExp) =>
  scope.getByText(text).filter({ visible: true }).first().waitFor();

export const seeCount = (page: Page, name: string, count: number) =>
  link(page, `Data of ${name}: ${count} ${count === 1 ? 'packet' : 'packets'}`).waitFor();

export async function choose(page: Page, label: string, option: string) {
  await page.getByRole('combobox', { name: label, exact: true }).click();
  await page.getByRole('option', { name: option, exact: true }).click();
}

export async function pickFromMenu(page: Page, menu: string | RegExp, item: string | RegExp) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** What axe finds serious or critical on the page as it stands. */
export async function seriousFindings(page: Page): Promise<string[]> {
  await page.evaluate(axeSource);
  const { violations } = await page.evaluate<any>('axe.run({ resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
