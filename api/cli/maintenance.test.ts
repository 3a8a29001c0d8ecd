import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openConnection, saveConnection } from '../outbound/connections';
import { envFor, runCli, startCli } from '../test/cli';
import { createDatabase } from '../test/database';
import { createSampleFunnel } from '../test/sample-funnel';
import { startTestServer, type TestServer } from '../test/server';

const folder = mkdtempSync(join(tmpdir(), 'maintenance-'));
let original: TestServer;

beforeEach(async () => {
  original = await startTestServer({ worker: false });
  await saveConnection(original.services, { name: 'crm', baseUrl: 'http://127.0.0.1:1', secret: 'the-crm-secret' });
});
afterEach(() => original.close());
afterAll(() => rmSync(folder, { recursive: true }));

test('a backup brings back the packets, the tokens and the key, whole or not at all', async () => {
  const { inputId, funnelId } = await createSampleFunnel(original, [{ name: 'Ёж' }, { name: 'Аист' }]);
  const everything = `{ processor(id: ${inputId}) { counts { total } packets(orderBy: { field: "name" }) { nodes { id payload } } } }`;
  const before = await original.query(everything);
  const file = join(folder, 'whole.backup');
  expect(await runCli(['backup', file], envFor(original.services))).toMatchObject({ code: 0, stderr: '' });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await runCli(['backup', file], envFor(original.services))).stderr).toContain('--force');

  const target = await createDatabase();
  const env = { DATABASE_URL: target.url, DATAPACKETS_DATA_DIR: join(folder, 'restored') };
  const cut = join(folder, 'cut.backup');
  writeFileSync(cut, readFileSync(file).subarray(0, -100));
  expect((await runCli(['restore', cut], env)).code).toBe(1);
  expect(await runCli(['restore', file], env)).toMatchObject({ code: 0, stderr: '' });
  expect((await runCli(['restore', file], env)).stderr).toContain('already holds an installation');

  // It would not start with another key.
  const restored = await startCli([], env);
  expect(await restored.query(everything, {}, original.token)).toEqual(before);
  const { runFunnel } = await restored.query(`mutation { runFunnel(id: ${funnelId}) { run { id } } }`);
  const { runUpdated } = await restored
    .subscribe(`subscription { runUpdated(id: ${runFunnel.run.id}) { finishedAt steps { created } } }`)
    .until((data) => data.runUpdated.finishedAt);
  expect(runUpdated.steps.at(-1)).toEqual({ created: 2 });
  await restored.stop();
  await target.drop();
}, 120_000);

test('another key is refused until the lost secrets are forgotten', async () => {
  const env = { DATABASE_URL: original.db.url, DATAPACKETS_DATA_DIR: join(folder, 'other-key') };
  expect(await runCli(['token'], env)).toMatchObject({ code: 1, stderr: expect.stringContaining('another key') });
  expect((await runCli(['forget-secrets'], env)).stdout).toBe('Enter the secrets of these again: crm\n');
  expect((await runCli(['token'], env)).code).toBe(0);
  expect((await openConnection(original.db, original.services.secretKey, 'crm')).secret).toBeNull();
});
