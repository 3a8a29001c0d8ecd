import { EventEmitter, once } from 'node:events';
import { listen } from '../api/db/notifications';
import { companies } from './companies';
import { duration, percentile, report, type Bench } from './harness';
import { quiet } from './table-pages';

const ROWS = 50;
const WATCH = `subscription ($id: ID!, $ids: [ID!], $after: String) {
  packetStatusChanged(processorId: $id, ids: $ids, after: $after) { cursor reset deletedIds packets { id status error } } }`;

export async function measureSubscribers(bench: Bench): Promise<void> {
  await quiet(bench);
  await measure(bench, 1, 50);
  await measure(bench, 1000, 5);
}

/** From PostgreSQL's notification of a commit that changes all the rows, to each socket's message about it. */
async function measure(bench: Bench, subscribers: number, rounds: number): Promise<void> {
  const funnel = await bench.createFunnel([
    { name: 'rows', kind: 'input' },
    { name: 'none', kind: 'filter', sources: ['rows'], filter: '{{employees}} < 0' },
  ]);
  const id = Number(funnel.ids.rows);
  type Page = { packets: { changesCursor: string; nodes: { id: string }[] } };
  const page = async () =>
    (await bench.ask<Page>(`{ processor(id: ${id}) { packets { changesCursor nodes { id } } } }`)).packets;
  const { changesCursor: after } = await page();
  await bench.addPackets(funnel, 'rows', [...companies(ROWS)]);
  const variables = { id, after, ids: (await page()).nodes.map((node) => node.id) };

  const events = new EventEmitter();
  let arrivals: number[] = [];
  const sink = {
    next: () => void (arrivals.push(performance.now()) === subscribers && events.emit('all')),
    error: (cause: unknown) => void events.emit('error', new Error('A subscription failed', { cause })),
    complete() {},
  };
  const sockets = Array.from({ length: subscribers }, () => bench.newSocket());
  for (const socket of sockets) socket.subscribe({ query: WATCH, variables }, sink);
  await once(events, 'all');

  const notifications = await listen(bench.db.url);
  let committedAt: number | undefined;
  notifications.on(`processor:${id}`, () => (committedAt ??= performance.now()));
  const delays: number[] = [];
  async function change(mutation: string): Promise<void> {
    [arrivals, committedAt] = [[], undefined];
    await Promise.all([once(events, 'all'), bench.ask(`mutation { ${mutation} { userErrors { message } } }`)]);
    await quiet(bench);
    delays.push(...arrivals.map((at) => Math.max(0, at - (committedAt ?? NaN)) / 1000));
  }
  for (let round = 1; round <= rounds; round++) {
    await change(`runFunnel(id: ${funnel.id})`);
    // A new filter makes the filtered rows pending again.
    await change(`updateProcessor(id: ${funnel.ids.none}, changes: {filter: "{{employees}} < -${round}"})`);
  }
  const figures = [0.5, 0.99].map((share) => `p${share * 100} ${duration(percentile(delays, share))}`);
  report(`commit to ${subscribers} watching the same ${ROWS} rows`, ...figures, bench.takePeakMemory());
  await notifications.stop();
  for (const socket of sockets) await socket.dispose();
}
