import { isUtf8 } from 'node:buffer';
import { access, constants, readFile } from 'node:fs/promises';
import { UserError } from '../core/errors';
import type { Budget } from '../db/entities/run.entity';
import { checkFunnel } from '../funnels/check-funnel';
import { readFunnelFile } from '../funnels/funnel-file';
import { exportOptionsOf, importOptionsOf } from './file-options';
import { refuseUnwritable } from './output';
import type { WorkerOptions } from './worker';

export interface RunOptions extends WorkerOptions {
  input?: { name: string; path: string }[];
  export?: string;
  out?: string;
  onlyNew?: boolean;
  searchAgain?: boolean;
  retryErrors?: boolean;
  clear?: string;
  format?: string;
  fresh?: boolean;
  maxPackets?: number;
  budgetCalls?: number;
  budgetTokens?: number;
  budgetCost?: number;
}

export type RunPlan = Awaited<ReturnType<typeof planRun>>;

/** Checks all that needs no database, so that a mistake costs neither a start nor a call. */
export async function planRun(file: string, options: RunOptions) {
  const definition = checkFunnel(readFunnelFile(await readUtf8(file)));
  const { processors } = definition;
  const refuseUnless = (names: string[], given: string, what: string) => {
    if (names.includes(given)) return;
    throw new UserError('NOT_FOUND', `The funnel has no ${what} named "${given}". It has: ${names.join(', ')}.`);
  };
  const namesOf = (chosen: typeof processors) => chosen.map((processor) => processor.name);
  const inputs = namesOf(processors.filter(({ kind }) => kind === 'input'));
  for (const { name, path } of options.input ?? []) {
    refuseUnless(inputs, name, 'input');
    await access(path, constants.R_OK);
  }

  const wantsExport = options.out ?? options.onlyNew ?? options.format;
  const exported = options.export ?? (wantsExport ? processors.at(-1)?.name : undefined);
  for (const named of [exported, options.clear]) if (named) refuseUnless(namesOf(processors), named, 'processor');
  if (options.out) await refuseUnwritable(options.out);
  const { budgetCalls: calls, budgetTokens: tokens, budgetCost: cost } = options;
  const budget: Budget | undefined = (calls ?? tokens ?? cost) === undefined ? undefined : { calls, tokens, cost };
  const fileOptions = { importing: importOptionsOf(options), exporting: exportOptionsOf(options) };
  return { ...options, ...fileOptions, definition, exported, budget };
}

/** Text in another encoding would become filters that match nothing. */
async function readUtf8(file: string): Promise<string> {
  const bytes = await readFile(file);
  if (!isUtf8(bytes)) throw new UserError('INVALID_FUNNEL', `${file} is not in UTF-8. Save it in that encoding.`);
  return new TextDecoder().decode(bytes);
}
