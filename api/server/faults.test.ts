import sql from 'sql-template-tag';
import { LIMITS } from '../core/limits';
import { log } from '../core/log';
import { administer } from '../test/database';
import { openRawSocket } from '../test/raw-socket';
import { startTestServer, type TestServer } from '../test/server';

let server: TestServer;
let logged: jest.SpyInstance;

beforeEach(async () => {
  jest.replaceProperty(LIMITS, 'readSeconds', 2 as any);
  logged = jest.spyOn(log, 'error').mockImplementation();
  jest.spyOn(log, 'warn').mockImplementation();
  server = await startTestServer({ worker: false });
});

afterEach(async () => {
  await server.close();
  jest.restoreAllMocks();
});

test('a fault goes to the log, and the reply holds no SQL or stack', async () => {
  await server.db.rows(sql`alter table access_token rename created_at to gone`);
  const query = '{ tokens { id } }';
  const { start, next } = await openRawSocket(server.url, server.token);
  start('1', query);

  const masked = {
    message: 'The server failed; the cause is in its log.',
    locations: [{ line: 1, column: 3 }],
    path: ['tokens'],
    extensions: { code: 'INTERNAL_SERVER_ERROR' },
  };
  expect((await server.request(query)).errors).toEqual([masked]);
  expect((await next()).payload.errors).toEqual([masked]);
  expect(logged.mock.calls[0][0].err.message).toContain('created_at');
});

test('a statement that takes too long is cancelled', async () => {
  await server.db.transaction(async (tx) => {
    await tx.rows(sql`lock table connection`);
    await expect(server.query('{ connections { id } }')).rejects.toMatchObject({ code: 'TIMEOUT' });
  });
});

test('a full disk is named', async () => {
  await server.db.orm.query(`
    create function full_disk() returns trigger language plpgsql as 'begin raise disk_full; end';
    create trigger full_disk before insert on access_token execute function full_disk()`);
  const mutation = 'mutation { createToken(name: "a", role: VIEWER) { secret } }';
  await expect(server.query(mutation)).rejects.toMatchObject({ code: 'DISK_FULL' });
});

test('while PostgreSQL is away, clients are told to try again', async () => {
  const name = new URL(server.db.url).pathname.slice(1);
  await administer(`alter database ${name} allow_connections false`);
  await administer(`select pg_terminate_backend(pid, 30000) from pg_stat_activity where datname = '${name}'`);

  await expect(server.query('{ viewer { name } }')).rejects.toMatchObject({ code: 'DATABASE_UNAVAILABLE' });
  expect((await server.fetch('/healthz')).status).toBe(503);
  expect((await openRawSocket(server.url, server.token)).greeting).toEqual({ closed: 1013 });

  await administer(`alter database ${name} allow_connections true`);
  expect((await server.fetch('/healthz')).status).toBe(200);
});
