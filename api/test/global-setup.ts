import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { packageRoot } from '../core/package-root';
import { openPrivateServer } from '../db/private-server';
import { installWithApt } from '../db/private-server/apt';
import { findChromium } from './chromium';

/** With TEST_DATABASE_URL, a bare `jest FILE` skips all this and starts at once. */
export default async function setUp() {
  if (process.env.TEST_DATABASE_URL && process.env.npm_lifecycle_event !== 'test') return;

  if (!findChromium())
    await installWithApt('Chromium', 'apt-get install -qq --no-install-recommends chromium fonts-liberation');
  if (!findChromium()) throw new Error('The tests need Chromium. Install it, or set CHROMIUM_PATH.');

  execFileSync(process.execPath, [join(packageRoot, 'scripts/build.mjs')], { stdio: 'inherit' });
  process.env.TEST_BUILT = 'true';
  process.env.TEST_DATABASE_URL ||= await startTestPostgres();
}

export async function startTestPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'datapackets-test-'));
  const server = await openPrivateServer(folder);
  globalThis.stopTestPostgres = async () => {
    await server.release();
    rmSync(folder, { recursive: true, force: true });
  };
  // Jest skips the tear-down when it is interrupted.
  let stopping: Promise<void>;
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => (stopping ??= globalThis.stopTestPostgres().finally(() => process.exit(130))));
  }

  // No test cuts the power, and each makes a database.
  const client = new Client({ connectionString: server.url });
  await client.connect();
  await client.query('alter system set fsync = off');
  await client.query('select pg_reload_conf()');
  await client.end();
  return server.url;
}
