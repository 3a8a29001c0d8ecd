import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../core/errors';
import { serverProgram, type Account } from './binaries';
import { serverArguments } from './settings';

export const SOCKET_NAME = '.s.PGSQL.5432';
const NOBODY = 65534;
const IMPOSSIBLE_PID = '2147483647';

const logFileOf = (folder: string) => join(dirname(folder), 'postgres.log');

export function startFailure(folder: string): UserError {
  const file = logFileOf(folder);
  const lastLines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim().split('\n').slice(-8) : [];
  return new UserError('POSTGRESQL_FAILED', [`PostgreSQL did not start. From ${file}:`, ...lastLines].join('\n'));
}

/** PostgreSQL refuses to run as root. Root hands it to the folder's owner, else to `postgres`, else to `nobody`. */
function accountFor(folder: string): Account {
  if (process.getuid?.() !== 0) return {};
  const owner = fs.statSync(folder, { throwIfNoEntry: false });
  if (owner?.uid) return { uid: owner.uid, gid: owner.gid };
  const id = (option: string) => Number(spawnSync('id', [option, 'postgres']).stdout) || NOBODY;
  return { uid: id('-u'), gid: id('-g') };
}

/** Starts a program on the cluster in its own process group, where Ctrl-C does not reach it before we have finished. */
function launch(program: string, folder: string, args: string[]): ChildProcess {
  const account = accountFor(folder);
  if (account.uid && fs.statSync(folder).uid === 0) spawnSync('chown', ['-R', `${account.uid}:${account.gid}`, folder]);
  const output = fs.openSync(logFileOf(folder), 'w', 0o600);
  const opened = fs.openSync(folder, 'r');
  // That account cannot walk through root's own folders, but it can use one that root has opened for it.
  const path = account.uid && process.platform === 'linux' ? '/proc/self/fd/3' : folder;
  const child = spawn(program, ['-D', path, ...args], {
    ...account,
    cwd: '/',
    env: { PATH: process.env.PATH, LC_ALL: 'C' },
    detached: true,
    stdio: ['ignore', output, output, opened],
  });
  fs.closeSync(output);
  fs.closeSync(opened);
  return child;
}

/** Made under another name and then renamed, so that an interrupted first start leaves no half cluster. */
async function createCluster(folder: string): Promise<void> {
  const initdb = await serverProgram('initdb', () => accountFor(folder));
  const draft = fs.mkdtempSync(`${folder}-new-`);
  // In the C locale, lower() would leave Cyrillic alone.
  const locale = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
  const args = ['--username=postgres', '--auth=trust', '--encoding=UTF8', `--locale=${locale}`, '--no-instructions'];
  try {
    const [code] = (await once(launch(initdb, draft, args), 'exit')) as [number | null];
    if (code !== 0) throw startFailure(folder);
    fs.renameSync(draft, folder);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

/** Returns before the server accepts connections. */
export async function startCluster(folder: string): Promise<ChildProcess> {
  const versionFile = join(folder, 'PG_VERSION');
  if (!fs.existsSync(versionFile)) await createCluster(folder);
  const postgres = await serverProgram('postgres', () => accountFor(folder), Number(fs.readFileSync(versionFile)));
  for (const name of ['postmaster.pid', `${SOCKET_NAME}.lock`]) disownStaleLock(join(folder, name));
  const server = launch(postgres, folder, serverArguments());
  server.unref();
  return server;
}

export async function stopCluster(folder: string): Promise<void> {
  const pid = pidIn(join(folder, 'postmaster.pid'));
  if (!pid || !isPostgres(pid)) return;
  process.kill(pid, 'SIGINT');
  while (isPostgres(pid)) await sleep(20);
}

/**
 * After a crash, the id in a lock file may belong to another program, which PostgreSQL would take for itself. The rest
 * of the file stays, as it lets PostgreSQL wait for the old server's last backends.
 */
function disownStaleLock(file: string): void {
  const pid = pidIn(file);
  if (pid && !isPostgres(pid)) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/^\d+/, IMPOSSIBLE_PID));
}

function pidIn(lockFile: string): number | undefined {
  return fs.existsSync(lockFile) ? parseInt(fs.readFileSync(lockFile, 'utf8')) : undefined;
}

/** False also for one that has ended and was not yet reaped. */
function isPostgres(pid: number): boolean {
  try {
    if (process.platform === 'linux') return /\(postgres\) [^Z]/.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return /^[^Z].*postgres/.test(String(spawnSync('ps', ['-o', 'stat=,comm=', '-p', String(pid)]).stdout));
  } catch {
    return false;
  }
}
