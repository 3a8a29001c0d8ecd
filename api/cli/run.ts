import { Command, InvalidArgumentError } from 'commander';
import { dataDirOption, withInstallation } from './command';
import { addFileOptions } from './file-options';
import type { RunOptions } from './plan-run';
import { capacityOption, wholeNumber } from './worker';

const MOST = 2 ** 31 - 1;

function addInput(pair: string, earlier: RunOptions['input'] = []): RunOptions['input'] {
  const [, name, path] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
  if (!name || !path) throw new InvalidArgumentError('Write NAME=FILE, such as companies=list.csv.');
  return [...earlier, { name, path }];
}

function amount(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number, such as 2.5.');
}

export const runCommand = addFileOptions(
  new Command('run')
    .description('Apply a funnel file, import, run and export, with or without a running server')
    .argument('<funnel-file>', 'YAML or JSON')
    .option('--input <name=file>', 'import a file into that input processor (repeatable)', addInput)
    .option('--export <name>', "export that processor's packets; default with --out: the last processor")
    .option('--out <file>', 'default: standard output')
    .option('--only-new', 'export only the packets that this run made')
    .option('--search-again', 'searches also repeat their finished queries')
    .option('--retry-errors', 'first redo the inputs that are in error')
    .option('--clear <name>', "first delete that processor's packets and all made from them, to make them anew")
    .option('--fresh', 'use no answer that was cached before this run')
    .option('--max-packets <count>', 'how many inputs each step takes', wholeNumber(1, MOST))
    .option('--budget-calls <count>', 'pause after this many paid calls', wholeNumber(0, MOST))
    .option('--budget-tokens <count>', 'pause after this many tokens', wholeNumber(0, MOST))
    .option('--budget-cost <amount>', 'pause at this cost', amount)
    .addOption(capacityOption())
    .addOption(dataDirOption()),
)
  .addHelpText(
    'after',
    `
Exit codes: 0 the run completed, even if some packets are errors; 1 refused or failed; 2 wrong usage;
3 paused; 130 interrupted. After 3 or 130, the same command goes on with that run.`,
  )
  .action(async (file: string, options: RunOptions) => {
    const { planRun } = await import('./plan-run.js');
    const { runFunnel } = await import('./run-funnel.js');
    const plan = await planRun(file, options);
    await withInstallation(options, (services, stop) => runFunnel(services, plan, stop));
  });
