import { chromium, type BrowserContextOptions } from 'playwright-core';
import { findChromium } from './chromium';

export function launchChromium() {
  return chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });
}

/** Chromium, signed in and with no page open. `errors` collects console errors and uncaught ones from all its pages. */
export async function openBrowser(
  server: { url: string; signInUrl(token?: string): string },
  { token, ...options }: BrowserContextOptions & { token?: string } = {},
) {
  const browser = await launchChromium();
  const context = await browser.newContext({
    baseURL: server.url,
    locale: 'en-US',
    viewport: { width: 1440, height: 900 },
    ...options,
  });
  context.setDefaultTimeout(45_000);
  const errors: string[] = [];
  context.on('console', (message) => {
    if (message.type() === 'error') errors.push(`${message.text()} (${message.location().url})`);
  });
  context.on('weberror', (uncaught) => errors.push(String(uncaught.error())));

  await context.request.get(server.signInUrl(token), { maxRedirects: 0 });
  return { context, errors, newPage: () => context.newPage(), close: () => browser.close() };
}
