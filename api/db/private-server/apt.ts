import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';

async function userAgrees(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '');
  terminal.close();
  return /^y/i.test(answer);
}

/** Runs a shell script of apt commands as root, asking first where that needs sudo. Does nothing without apt. */
export async function installWithApt(what: string, commands: string): Promise<void> {
  if (!existsSync('/usr/bin/apt-get')) return;
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !(await userAgrees(`${what} is not installed. Install it with "sudo apt-get"?`))) return;
  process.stderr.write(`Installing ${what} with apt…\n`);
  const script = `set -e; export DEBIAN_FRONTEND=noninteractive; apt-get update -qq || true\n${commands}`;
  const args = [...(isRoot ? [] : ['sh']), '-c', script];
  // Stdout may be an export. A failure shows on stderr, and the caller finds the program still missing.
  await once(spawn(isRoot ? 'sh' : 'sudo', args, { stdio: ['ignore', 2, 2] }), 'close').catch(() => {});
}
