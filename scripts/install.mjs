// Installs the packages unless they already match the lock file. It runs before any is there, so it uses none.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { root, run } from './run.mjs';

function packagesIn(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

const installed = packagesIn('node_modules/.package-lock.json');
const isMissing = ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version;

if (Object.entries(packagesIn('package-lock.json')).some(isMissing)) {
  process.stderr.write('Installing packages…\n');
  // The npm that called this passes its own options on, such as those of `npm install -g` or `npm pack --dry-run`.
  const local = ['--include=dev', '--global=false', '--location=project', '--dry-run=false', `--prefix=${root}`];
  await run('npm', ['install', '--no-save', '--ignore-scripts', ...local]);
}
