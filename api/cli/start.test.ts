import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sql from 'sql-template-tag';
import { envFor, runCli, startCli } from '../test/cli';
import { createServices } from '../test/database';
import { createSampleFunnel } from '../test/sample-funnel';

const dataDir = mkdtempSync(join(tmpdir(), 'start-'));
afterAll(() => rmSync(dataDir, { recursive: true }));

test('start brings the demo once, shares and adopts its database, and leaves nothing behind', async () => {
  const args = ['--data-dir', dataDir];
  const pidFile = join(dataDir, 'postgres/postmaster.pid');
  const first = await startCli(args);
  const { funnels } = await first.query('{ funnels { id } }');
  expect(funnels).toHaveLength(1);
  await first.query(`mutation { updateFunnel(id: ${funnels[0].id}, changes: { name: "Mine" }) { __typename } }`);

  const { stdout } = await runCli(['token', '--name', 'Sales', '--role', 'viewer', ...args]);
  const [, token] = /^Token: +(\S+)\nSign in: \S+\/sign-in\?token=\1\n$/.exec(stdout);
  expect((await first.query('{ viewer { name role } }', {}, token)).viewer).toEqual({ name: 'Sales', role: 'VIEWER' });

  await first.stop('SIGKILL');
  const leftOver = readFileSync(pidFile, 'utf8');
  const second = await startCli(args);
  expect(readFileSync(pidFile, 'utf8')).toBe(leftOver);
  expect(second.token).toBe(first.token);
  expect((await second.query('{ funnels { name } }')).funnels).toEqual([{ name: 'Mine' }]);

  expect((await second.stop('SIGINT')).code).toBe(0);
  expect(existsSync(pidFile)).toBe(false);
}, 120_000);

describe('on DATABASE_URL', () => {
  let services: Awaited<ReturnType<typeof createServices>>;
  beforeEach(async () => (services = await createServices()));
  afterEach(() => services.close());

  test('DATAPACKETS_TOKEN is an admin, a busy port is named, and the log holds no secret or payload', async () => {
    const env = { ...envFor(services), DATAPACKETS_TOKEN: 'for-automation', DATAPACKETS_LOG_LEVEL: 'debug' };
    const server = await startCli(['--no-worker'], env);
    expect((await server.query('{ viewer { role } }', {}, 'for-automation')).viewer.role).toBe('ADMIN');

    const busy = await runCli(['start', '--port', new URL(server.url).port], env);
    expect(busy).toMatchObject({ code: 1, stderr: expect.stringContaining('it is in use') });

    await fetch(server.signInUrl(), { redirect: 'manual' });
    await services.db.rows(sql`alter table packet add constraint broken check (false) not valid`);
    await expect(createSampleFunnel(server, [{ name: 'Private Person' }])).rejects.toThrow('INTERNAL_SERVER_ERROR');

    const { stderr } = await server.stop();
    const lines = stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines).toContainEqual(expect.objectContaining({ path: '/sign-in', status: 303 }));
    expect(lines).toContainEqual(expect.objectContaining({ err: expect.objectContaining({ code: '23514' }) }));
    for (const secret of [server.token, 'for-automation', 'Private Person']) expect(stderr).not.toContain(secret);
  });

  test('a newer database is refused', async () => {
    await services.db.rows(sql`insert into migrations (timestamp, name) values (1900000000000, 'Later1900000000000')`);
    const { code, stderr } = await runCli(['worker'], envFor(services));
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: A newer DataPackets .*\n$/)]);
  });
});

test('a DATABASE_URL that is no URL is named', async () => {
  const { code, stderr } = await runCli(['token', '--data-dir', dataDir], { DATABASE_URL: '/no/such/socket' });
  expect([code, stderr]).toEqual([1, expect.stringContaining('DATABASE_URL must look like')]);
});

test('help exits with 0 and a wrong option with 2', async () => {
  const [help, wrong] = await Promise.all([runCli(['start', '--help']), runCli(['start', '--port', 'many'])]);
  expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining('--data-dir') });
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining('whole number') });
});
