import { spawn } from 'node:child_process';
import { once } from 'node:events';
import process from 'node:process';
import { fileURLToPath, URL } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Runs a program in the checkout. All it prints goes to stderr, as `npm pack` keeps stdout for the file's name. */
export async function run(program, args) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
  const [code] = await once(spawn(program, args, { cwd: root, env, stdio: ['ignore', 2, 2] }), 'close');
  if (code !== 0) throw new Error(`${[program, ...args].join(' ')} failed`);
}
