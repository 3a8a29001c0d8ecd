import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { openPrivateServer } from '.';

// No other account can enter this folder, and its path is too long for a socket.
const parent = fs.mkdtempSync(join(tmpdir(), 'private-server-'));
const dataDir = join(parent, `данные & more ${'x'.repeat(100)}`);
const pidFile = join(dataDir, 'postgres/postmaster.pid');
const serverPid = () => parseInt(fs.readFileSync(pidFile, 'utf8'));
afterAll(() => fs.rmSync(parent, { recursive: true }));

async function ask({ url }: { url: string }, statement: string) {
  const client = new Client({ connectionString: url }).on('error', () => {});
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows[0];
}

test('users that start at once share one server, and the last one out stops it', async () => {
  const [first, second] = await Promise.all([openPrivateServer(dataDir), openPrivateServer(dataDir)]);
  await first.release();
  expect(
    await ask(second, `select lower('ЁЖ'), current_setting('fsync') fsync, current_setting('listen_addresses') tcp`),
  ).toEqual({ lower: 'ёж', fsync: 'on', tcp: '' });
  expect(fs.statSync(join(dataDir, 'postgres')).mode & 0o777).toBe(0o700);
  await second.release();
  expect(fs.existsSync(pidFile)).toBe(false);
});

test('a killed server comes back with its data', async () => {
  const server = await openPrivateServer(dataDir);
  await ask(server, 'create table kept as select 7 n');
  const killed = serverPid();
  process.kill(killed, 'SIGKILL');

  let row;
  while (!row || serverPid() === killed) row = await ask(server, 'select n from kept').catch(() => sleep(50));
  expect(row).toEqual({ n: 7 });
  await server.release();
  expect(fs.existsSync(pidFile)).toBe(false);
});

test('a lock file whose id now belongs to another program is no obstacle', async () => {
  const server = await openPrivateServer(dataDir);
  const lockText = fs.readFileSync(pidFile, 'utf8');
  const { uid, gid } = fs.statSync(pidFile);
  await server.release();
  const stranger = spawn('sleep', ['60'], { uid, gid, cwd: '/' });
  fs.writeFileSync(pidFile, lockText.replace(/^\d+/, String(stranger.pid)));
  fs.chownSync(pidFile, uid, gid);

  await (await openPrivateServer(dataDir)).release();
  expect(stranger.kill()).toBe(true);
});

test("a server that cannot start is reported with PostgreSQL's own words", async () => {
  await (await openPrivateServer(dataDir)).release();
  const settings = join(dataDir, 'postgres/postgresql.auto.conf');
  fs.writeFileSync(settings, 'no_such_setting = 1');
  await expect(openPrivateServer(dataDir)).rejects.toThrow(/did not start.*no_such_setting/s);
  fs.writeFileSync(settings, '');
});
