import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageRoot } from '../core/package-root';
import { apiClient } from './server';

type Env = Record<string, string | undefined>;

// `npm test` builds first. A single test file runs the sources, so that it needs no build.
const entry = () =>
  process.env.TEST_BUILT
    ? [join(packageRoot, 'dist/api/cli/main.js')]
    : ['--import', pathToFileURL(require.resolve('tsx')).href, join(packageRoot, 'api/cli/main.ts')];

/** Keeps tests away from the developer's own database and key. */
const ISOLATED: Env = {
  DATABASE_URL: undefined,
  DATAPACKETS_TOKEN: undefined,
  DATAPACKETS_SECRET_KEY: undefined,
  DATAPACKETS_DATA_DIR: '/dev/null/pass-a-data-dir',
};

/** The environment in which a command shares a database, such as that of `createServices()`. */
export function envFor({ db, secretKey }: { db: { url: string }; secretKey: Buffer }): Env {
  return { DATABASE_URL: db.url, DATAPACKETS_SECRET_KEY: secretKey.toString('hex') };
}

/** `datapackets ...args` as a real process. */
export function spawnCli(args: string[], env: Env = {}) {
  const child = spawn(process.execPath, [...entry(), ...args], {
    cwd: packageRoot,
    env: { ...process.env, ...ISOLATED, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  const exited = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));

  /** The first match in what the command has printed, or prints later. */
  function waitFor(pattern: RegExp) {
    return new Promise<RegExpExecArray>((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
        if (match) resolve(match);
      };
      child.stdout.on('data', look);
      child.stderr.on('data', look);
      look();
      void exited.then(({ stderr }) => reject(new Error(`The command ended without ${pattern}:\n${stderr}`)));
    });
  }

  function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal);
    return exited;
  }

  return { child, output, waitFor, exited, stop };
}

export const runCli = (args: string[], env: Env = {}) => spawnCli(args, env).exited;

/** `datapackets start` on a free port, once it is ready, with the owner's client. */
export async function startCli(args: string[] = [], env: Env = {}) {
  const command = spawnCli(['start', '--port', '0', ...args], env);
  const [, url, token] = await command.waitFor(/(http:\S+)\/sign-in\?token=(\S+)\s/);
  return { ...command, ...apiClient(url, token) };
}

/** `datapackets worker`, once it is ready. */
export async function startCliWorker(args: string[] = [], env: Env = {}) {
  const command = spawnCli(['worker', ...args], env);
  await command.waitFor(/The worker is ready/);
  return command;
}
