import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { signInPathFor } from '../api/access/tokens';
import { openBrowser } from '../api/test/browser';
import { companies, LEAD_FUNNEL, writeCsv } from './companies';
import { duration, medianOf, report, type BenchFunnel } from './harness';
import type { Suite } from './main';

const VISITS = 5;
const WIDE = { rows: 5000, columns: 300 };

/** In the page: `rowsShown` is when the first rows had been painted, and `tasks` has those of 50 ms and more. */
const OBSERVERS = `
  globalThis.tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: 'longtask' });
  globalThis.rowsShown = new Promise((resolve) => new MutationObserver((_, observer) => {
    if (!document.querySelector('tr[data-packet]')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  }).observe(document, { childList: true, subtree: true }));`;

function* wideRows() {
  for (let row = 0; row < WIDE.rows; row++)
    yield Object.fromEntries(Array.from({ length: WIDE.columns }, (_, n) => [`field ${n}`, `value ${row} ${n}`]));
}

const dataPath = ({ ids }: BenchFunnel, processor: string, view = '') => `/data/?processor=${ids[processor]}${view}`;

async function secondsToRows(page: Page, path: string): Promise<number> {
  await page.goto(path, { waitUntil: 'commit' });
  return (await page.evaluate<number>('rowsShown')) / 1000;
}

async function longestTask(page: Page, work: () => Promise<unknown>): Promise<string> {
  const start = await page.evaluate<number>('performance.now()');
  await work();
  const tasks = await page.evaluate<number[]>(
    `tasks.filter((task) => task.startTime >= ${start}).map((task) => task.duration / 1000)`,
  );
  return tasks.length > 0
    ? `longest task ${duration(Math.max(...tasks))}, ${tasks.length} over 50 ms`
    : 'no task over 50 ms';
}

/** The data page in Chromium, which shares the machine with the server and the database. */
export const suite: Suite = async (bench) => {
  const rows = bench.rows ?? 1_000_000;
  const funnel = await bench.createFunnel([...LEAD_FUNNEL, { name: 'wide', kind: 'input' }]);
  await bench.importFile(funnel, 'companies', await writeCsv(join(bench.folder, 'companies.csv'), companies(rows)));
  await bench.importFile(funnel, 'wide', await writeCsv(join(bench.folder, 'wide.csv'), wideRows()));

  const signInUrl = () => bench.url + signInPathFor(bench.token);
  const browser = await openBrowser({ url: bench.url, signInUrl });
  try {
    const { context } = browser;
    const page = await browser.newPage();
    await context.addInitScript(OBSERVERS);
    const devTools = await context.newCDPSession(page);
    const tables = {
      [`${rows} rows`]: dataPath(funnel, 'companies'),
      [`${rows} rows, the last page of 1000`]: dataPath(funnel, 'companies', '&size=1000&last=1000'),
      [`${WIDE.columns} columns`]: dataPath(funnel, 'wide'),
    };
    for (const [what, path] of Object.entries(tables)) {
      const uncached = await medianOf(VISITS, async () => {
        await devTools.send('Network.clearBrowserCache');
        return secondsToRows(page, path);
      });
      const cached = await medianOf(VISITS, () => secondsToRows(page, path));
      report(`navigation to rows, ${what}`, duration(cached), `${duration(uncached)} with an empty cache`);
    }

    const scrolling = await longestTask(page, async () => {
      for (let step = 0; step < 100; step++) await page.getByRole('grid').press(step % 5 ? 'ArrowRight' : 'ArrowDown');
    });
    report(`100 arrow keys across ${WIDE.columns} columns`, scrolling);

    const watched = {
      'statuses change': dataPath(funnel, 'companies', '&size=1000'),
      'an empty page fills': dataPath(funnel, 'leads', '&size=1000'),
    };
    for (const [what, path] of Object.entries(watched)) {
      await page.goto(path);
      const run = page.getByRole('button', { name: 'Run', exact: true, disabled: false });
      await run.waitFor();
      await page.waitForLoadState('networkidle');
      const during = await longestTask(page, async () => {
        await bench.run(funnel);
        await page.getByText('Completed').waitFor();
      });
      report(`a run of ${rows} rows, while ${what}`, during);
      const { confirmation } = await bench.ask<{ confirmation: string }>(
        `{ clearResultsImpact(funnelId: ${funnel.id}) { confirmation } }`,
      );
      await bench.ask(
        `mutation { clearResults(funnelId: ${funnel.id}, confirmation: "${confirmation}") { userErrors { message } } }`,
      );
    }
    if (browser.errors.length > 0) throw new Error(browser.errors.join('\n'));
  } finally {
    await browser.close();
  }
};
