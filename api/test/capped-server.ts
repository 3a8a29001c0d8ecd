import { envFor, startCli } from './cli';
import { createServices } from './database';

/** A real process under a memory cap: a limit that refused too late would end it, and `close` then fails. */
export async function startCappedServer(heapMegabytes: number) {
  const services = await createServices();
  const env = { ...envFor(services), NODE_OPTIONS: `--max-old-space-size=${heapMegabytes}` };
  const server = await startCli(['--no-worker'], env);
  return {
    ...server,
    db: services.db,
    async close() {
      await server.closeSockets();
      const { code } = await server.stop();
      await services.close();
      expect(code).toBe(0);
    },
  };
}
