import { Command, InvalidArgumentError, Option } from 'commander';
import { dataDirOption, untilStopped, withInstallation, type DataDirOptions } from './command';

export interface WorkerOptions extends DataDirOptions {
  capacity?: number;
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export const capacityOption = () =>
  new Option('--capacity <calls>', 'the most calls that this worker has in flight').argParser(wholeNumber(1, 10_000));

export const workerCommand = new Command('worker')
  .description('Run a further worker, on any machine that reaches the database')
  .addOption(capacityOption())
  .addOption(dataDirOption())
  .action((options: WorkerOptions) =>
    withInstallation(options, async ({ db, secretKey }, stop) => {
      const { startWorker } = await import('../worker/start-worker.js');
      const worker = await startWorker({ databaseUrl: db.url, secretKey, capacity: options.capacity });
      console.log('The worker is ready. Ctrl-C stops it.');
      await untilStopped(stop);
      await worker.stop();
    }),
  );
