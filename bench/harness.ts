import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { createClient, type Client } from 'graphql-ws';
import sql from 'sql-template-tag';
import { request, type Dispatcher } from 'undici';
import { WebSocket } from 'ws';
import { packageRoot } from '../api/core/package-root';
import { connect, type Database } from '../api/db/database';
import { openPrivateServer } from '../api/db/private-server';

const TOKEN = 'benchmark-token-of-a-throwaway-server';
export const CLI = join(packageRoot, 'dist/api/cli/main.js');

export interface BenchFunnel {
  id: string;
  /** Processor ids by name. */
  ids: Record<string, string>;
}

/** Seconds that `work` takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The value that this share of the samples does not pass. */
export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? NaN;
}

export async function medianOf(times: number, measure: (round: number) => Promise<number>): Promise<number> {
  const samples: number[] = [];
  for (let round = 0; round < times; round++) samples.push(await measure(round));
  return percentile(samples, 0.5);
}

export const duration = (seconds: number) =>
  seconds < 1 ? `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms` : `${seconds.toFixed(2)} s`;

export function report(what: string, ...figures: string[]): void {
  console.log(`  ${what.padEnd(64)} ${figures.join(', ')}`);
}

/** The built `datapackets start` on a private PostgreSQL of its own, with default settings, used as a client would. */
export class Bench {
  readonly token = TOKEN;
  readonly socket: Client;
  private funnels = 0;

  private constructor(
    /** For scratch files too. */
    readonly folder: string,
    readonly url: string,
    /** For bare SQL baselines. */
    readonly db: Database,
    /** `--rows`, which overrides a benchmark's largest size. */
    readonly rows: number | undefined,
    private readonly server: ChildProcess,
    private readonly releasePostgres: () => Promise<void>,
  ) {
    this.socket = this.newSocket();
  }

  static async start(rows?: number): Promise<Bench> {
    const folder = mkdtempSync(join(tmpdir(), 'datapackets-bench-'));
    const postgres = await openPrivateServer(folder);
    const server = spawn(process.execPath, [CLI, 'start', '--port', '0', '--no-link', '--data-dir', folder], {
      env: { ...process.env, DATABASE_URL: undefined, DATAPACKETS_TOKEN: TOKEN },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    for await (const line of createInterface(server.stdout)) {
      const [url] = /http:\S+\d/.exec(line) ?? [];
      if (url) return new Bench(folder, url, await connect(postgres.url), rows, server, () => postgres.release());
    }
    await postgres.release();
    throw new Error('The server did not start');
  }

  async stop(): Promise<void> {
    await this.socket.dispose();
    await this.db.close();
    if (this.server.kill('SIGTERM')) await once(this.server, 'exit');
    await this.releasePostgres();
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** Lets PostgreSQL finish what earlier work left it to do, so that the next timing is not charged for it. */
  async settle(): Promise<void> {
    await this.db.rows(sql`vacuum`);
    await this.db.rows(sql`checkpoint`);
  }

  /** The server's peak resident memory since the last call. Linux only. */
  takePeakMemory(): string {
    if (process.platform !== 'linux') return 'memory not measured';
    const [, kilobytes] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${this.server.pid}/status`, 'utf8')) ?? [];
    writeFileSync(`/proc/${this.server.pid}/clear_refs`, '5');
    return `${Math.round(Number(kilobytes) / 1024)} MB in Node`;
  }

  newSocket(): Client {
    const connectionParams = { authorization: `Bearer ${TOKEN}` };
    const url = `${this.url.replace('http', 'ws')}/graphql`;
    return createClient({ url, webSocketImpl: WebSocket, connectionParams, lazyCloseTimeout: 600_000 });
  }

  /** Throws unless the answer is 200. */
  async request(path: string, options: Partial<Dispatcher.RequestOptions> = {}) {
    const headers = { authorization: `Bearer ${TOKEN}`, ...(options.headers as object) };
    const { statusCode, body } = await request(this.url + path, { ...options, headers });
    if (statusCode !== 200) throw new Error(`${path}: ${statusCode} ${await body.text()}`);
    return body;
  }

  /** The value of the operation's one root field. Errors and `userErrors` are thrown. */
  async ask<Value>(query: string, variables: object = {}): Promise<Value> {
    const headers = { 'content-type': 'application/json' };
    const body = await this.request('/graphql', {
      method: 'POST',
      headers,
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = (await body.json()) as {
      data?: Record<string, { userErrors?: object[] }>;
      errors?: object[];
    };
    const [value] = Object.values(data ?? {});
    const faults = errors ?? value?.userErrors ?? [];
    if (faults.length > 0) throw new Error(JSON.stringify(faults));
    return value as Value;
  }

  async createFunnel(processors: object[]): Promise<BenchFunnel> {
    const { funnel } = await this.ask<{ funnel: { id: string; processors: { id: string; name: string }[] } }>(
      `mutation ($definition: JSON!) {
        applyFunnel(definition: $definition) { funnel { id processors { id name } } userErrors { message } } }`,
      { definition: { name: `bench ${++this.funnels}`, processors } },
    );
    return { id: funnel.id, ids: Object.fromEntries(funnel.processors.map(({ name, id }) => [name, id])) };
  }

  async importFile({ ids }: BenchFunnel, processor: string, path: string): Promise<void> {
    const route = `/api/processors/${ids[processor]}/import?name=${encodeURIComponent(path)}`;
    await (await this.request(route, { method: 'POST', body: createReadStream(path) })).dump();
  }

  async addPackets({ ids }: BenchFunnel, processor: string, payloads: object[]): Promise<void> {
    await this.ask(
      'mutation ($id: ID!, $payloads: [JSON!]!) { addPackets(processorId: $id, payloads: $payloads) { userErrors { message } } }',
      { id: ids[processor], payloads },
    );
  }

  /** From the mutation to the run's final event. Gives the number of packets that each step made. */
  async run({ id, ids }: BenchFunnel, only?: string): Promise<number[]> {
    const mutation = only ? `runProcessor(id: ${ids[only]})` : `runFunnel(id: ${id})`;
    const { run } = await this.ask<{ run: { id: string } }>(
      `mutation { ${mutation} { run { id } userErrors { message } } }`,
    );
    return this.completed(run);
  }

  async completed(run: { id: string }): Promise<number[]> {
    const query = `subscription { runUpdated(id: ${run.id}) { status stopReason steps { created } } }`;
    type Update = { runUpdated: { status: string; stopReason: string | null; steps: { created: number }[] } };
    for await (const { data } of this.socket.iterate<Update>({ query })) {
      if (data?.runUpdated.status === 'COMPLETED') return data.runUpdated.steps.map(({ created }) => created);
      if (data?.runUpdated.stopReason) throw new Error(data.runUpdated.stopReason);
    }
    throw new Error('The run did not complete');
  }
}
