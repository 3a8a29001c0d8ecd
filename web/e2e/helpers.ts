import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { source as axeSource } from 'axe-core';
import type { BrowserContextOptions, Locator, Page } from 'playwright-core';
import { openBrowser } from '../../api/test/browser';
import { startTestServer, type TestServer } from '../../api/test/server';

type Scope = Page | Locator;

const PATIENCE_MS = 45_000;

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
    const { context } = app.browser;
    const visitors = context
      .browser()
      .contexts()
      .filter((other) => other !== context);
    await Promise.all([...context.pages(), ...visitors].map((opened) => opened.close()));
    // What a page logs as it is torn down is no fault of the next test.
    app.browser.errors.length = 0;
    expect(errors).toEqual([]);
  });
  afterAll(async () => {
    await app.browser?.close();
    await app.server?.close();
  });
  return app;
}

/** A page in a browser profile of its own, which is not signed in. It is closed after the test. */
export async function visitorPage({ server, browser }: ReturnType<typeof useApp>, options: BrowserContextOptions) {
  const context = await browser.context
    .browser()
    .newContext({ baseURL: server.url, reducedMotion: 'reduce', ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  return context.newPage();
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

/** Waits until what `read` finds on the page equals `expected`, and fails with the difference if it never does. */
export async function eventually(read: () => Promise<unknown>, expected: unknown) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(25)) {
    const found = await read();
    try {
      return expect(found).toEqual(expected);
    } catch (difference) {
      if (Date.now() > deadline) throw difference;
    }
  }
}

export const seeTexts = (found: Locator, expected: string[]) => eventually(() => found.allTextContents(), expected);

/** A dialog takes the focus a moment after it shows, and would take it from a field that is being filled. */
export async function openDialog(trigger: Locator) {
  await trigger.click();
  await dialog(trigger.page()).locator(':focus').waitFor();
}

export async function downloaded(page: Page, trigger: Locator) {
  const [download] = await Promise.all([page.waitForEvent('download'), trigger.click()]);
  const path = await download.path();
  return { name: download.suggestedFilename(), content: readFileSync(path) };
}

export async function choose(page: Page, label: string, option: string) {
  await page.getByRole('combobox', { name: label, exact: true }).click();
  await page.getByRole('option', { name: option, exact: true }).click();
}

export async function pickFromMenu(page: Page, menu: string | RegExp, item: string | RegExp) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** Nothing is loading, fading or moving. */
const isSettled = () =>
  !document.querySelector('[aria-busy=true], .mantine-Loader-root') &&
  document.fonts.status === 'loaded' &&
  !document.getAnimations().some((one) => one instanceof CSSTransition && one.playState === 'running');

/** What axe finds serious or critical on the page, once it has settled. */
export async function seriousFindings(page: Page): Promise<string[]> {
  await page.evaluate(axeSource);
  await page.waitForFunction(isSettled);
  const { violations } = await page.evaluate<any>('axe.run({ resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
