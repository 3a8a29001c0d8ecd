#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import { UserError, UserErrors } from '../core/errors';
import { packageRoot } from '../core/package-root';
import { databaseFault } from '../db/faults';
import { connectionCommand } from './connection';
import { backupCommand, forgetSecretsCommand, restoreCommand } from './maintenance';
import { runCommand } from './run';
import { startCommand } from './start';
import { tokenCommand } from './token';
import { workerCommand } from './worker';

const EXIT_FAILED = 1;
const EXIT_USAGE = 2;

// Where memory is plentiful, V8 lets garbage pile up to several times the live heap, which is small here.
setFlagsFromString('--heap-growing-percent=100');

const { description, version } = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')) as {
  description: string;
  version: string;
};

const program = new Command('datapackets')
  .description(description)
  .version(version)
  .showHelpAfterError('Add --help for the usage.')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT_USAGE));

for (const command of [
  startCommand,
  workerCommand,
  runCommand,
  tokenCommand,
  connectionCommand,
  backupCommand,
  restoreCommand,
  forgetSecretsCommand,
])
  program.addCommand(command);
inheritSettings(program);

function inheritSettings(parent: Command): void {
  for (const command of parent.commands) inheritSettings(command.copyInheritedSettings(parent));
}

function describe(error: unknown): string {
  if (error instanceof UserErrors) return error.errors.map(describe).join('\n');
  const known = error instanceof UserError ? error : databaseFault(error);
  if (known) return `error: ${known.message}`;
  const { syscall, message, stack } = error as NodeJS.ErrnoException;
  // A missing file or permission needs no stack trace.
  return syscall ? `error: ${message}` : (stack ?? String(error));
}

program.parseAsync().catch((error: unknown) => {
  console.error(describe(error));
  process.exitCode = EXIT_FAILED;
});
