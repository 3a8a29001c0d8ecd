import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

// Below the ports that the system hands out, and apart for each of Jest's workers.
const PER_WORKER = 1000;
const FIRST = 20_000 + PER_WORKER * (Number(process.env.JEST_WORKER_ID ?? 0) % 12);
let turn = randomInt(PER_WORKER);

/** A free port for a server that restarts. One that the system chose could go to another test in the meantime. */
export async function steadyPort(): Promise<number> {
  const port = FIRST + (turn++ % PER_WORKER);
  const probe = createServer().listen(port, '127.0.0.1');
  const isFree = await once(probe, 'listening').then(Boolean, () => false);
  await new Promise((closed) => probe.close(closed));
  return isFree ? port : steadyPort();
}
