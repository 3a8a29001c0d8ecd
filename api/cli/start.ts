import { Command } from 'commander';
import { dataDirOption, untilStopped, withInstallation } from './command';
import { capacityOption, wholeNumber, type WorkerOptions } from './worker';

interface StartOptions extends WorkerOptions {
  port: number;
  host: string;
  worker: boolean;
  link: boolean;
}

export const startCommand = new Command('start')
  .description('Serve the web app and the API, with a worker')
  .option('--port <port>', 'the port to listen on; 0 takes a free one', wholeNumber(0, 65535), 4000)
  .option('--host <host>', 'the address to listen on', '127.0.0.1')
  .option('--no-worker', 'leave the runs to other workers')
  .option('--no-link', 'print no sign-in link, for when the output goes to a log')
  .addOption(capacityOption())
  .addOption(dataDirOption())
  .action((options: StartOptions) =>
    withInstallation(options, async (services, stop) => {
      const { db, secretKey } = services;
      const { ownerSecret, signInPathFor } = await import('../access/tokens.js');
      const { startServer } = await import('../server/start-server.js');
      const { startWorker } = await import('../worker/start-worker.js');
      const { offerDemo } = await import('./offer-demo.js');

      await offerDemo(db);
      const server = await startServer(services, options);
      let worker;
      try {
        if (options.worker) worker = await startWorker({ databaseUrl: db.url, secretKey, capacity: options.capacity });
        // A browser cannot open the address that stands for all addresses.
        const url = server.url.replace(/\/\/(0\.0\.0\.0|\[::\]):/, '//127.0.0.1:');
        const link = options.link ? `\nSign in: ${url}${signInPathFor(await ownerSecret(services))}` : '';
        console.log(`DataPackets is ready at ${server.url}. Ctrl-C stops it.${link}`);
        await untilStopped(stop);
      } finally {
        await Promise.all([server.stop(), worker?.stop()]);
      }
    }),
  );
