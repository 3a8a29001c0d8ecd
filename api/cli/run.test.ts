import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sql from 'sql-template-tag';
import { wakeUps } from '../db/notifications';
import { envFor, runCli, spawnCli } from '../test/cli';
import { createServices } from '../test/database';

let services: Awaited<ReturnType<typeof createServices>>;
let folder: string;
beforeEach(async () => {
  services = await createServices();
  folder = mkdtempSync(join(tmpdir(), 'datapackets-run-'));
});
afterEach(async () => {
  await services.close();
  rmSync(folder, { recursive: true });
});

function file(name: string, content: string) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const funnelFile = (pace = '') =>
  file(
    'funnel.yaml',
    `name: west
processors:
  - { name: companies, kind: input }
  - { name: tech, kind: filter, sources: [companies], filter: '{{Main Sector}} == "tech"' ${pace} }
  - name: west
    kind: set
    sources: [tech]
    filter: '{{companies.Place}} CONTAINS "California"'
    config: { fields: { label: '{{Name}} ({{Place}})' } }`,
  );
const CSV = 'Name,Main Sector,Place\nA,Tech,"San Jose, California"\nB,Tech,Texas\nC,Food,California\n';
const namesIn = (lines: string) => lines.split('\n').flatMap((line) => (line ? JSON.parse(line).Name : []));
const run = (...args: string[]) => runCli(['run', ...args], envFor(services));

test('it imports, runs and exports; again it adds nothing; --only-new gives what a new file brought', async () => {
  const args = [funnelFile(), '--input', `companies=${file('a.csv', CSV)}`, '--export', 'west'];
  const first = await run(...args);
  expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining('tech: 2 processed, 1 filtered') });
  expect(JSON.parse(first.stdout)).toMatchObject({ Name: 'A', label: 'A (San Jose, California)' });
  expect(await run(...args)).toMatchObject({ code: 0, stdout: first.stdout });

  const out = join(folder, 'new.jsonl');
  const more = `companies=${file('b.csv', 'Name,Main Sector,Place\nD,tech,california\n')}`;
  expect(await run(...args, '--input', more, '--only-new', '--out', out)).toMatchObject({ code: 0, stdout: '' });
  expect(namesIn(readFileSync(out, 'utf8'))).toEqual(['D']);
  const narrowed = file('funnel.yaml', readFileSync(args[0], 'utf8').replace('"California"', '"Jose"'));
  expect(namesIn((await run(narrowed, '--clear', 'west', '--format', 'jsonl')).stdout)).toEqual(['A']);
  expect(readdirSync(folder).sort()).toEqual(['a.csv', 'b.csv', 'funnel.yaml', 'new.jsonl']);
});

test('a mistake is named before anything runs', async () => {
  const refused = async (...args: string[]) => {
    const { code, stderr } = await run(funnelFile(), ...args);
    return `${code} ${stderr}`;
  };
  expect(await refused('--input', 'a.csv')).toMatch(/^2 .*NAME=FILE/);
  expect(await refused('--export', 'east')).toMatch(/^1 .*no processor named "east"/);
  expect(await refused('--out', join(folder, 'none/out.csv'))).toMatch(/^1 error: ENOENT/);
  expect(await refused('--export', 'west', '--filter', 'Name = 1')).toMatch(/^1 .*double braces/);
  expect(await services.db.rows(sql`select from run`)).toEqual([]);
});

test('Ctrl-C pauses the run, and a changed funnel file takes over without losing or repeating a packet', async () => {
  const args = ['--input', `companies=${file('a.csv', CSV)}`, '--export', 'tech'];
  const command = spawnCli(['run', funnelFile(', packetsPerSecond: 0.001'), ...args], envFor(services));
  for await (const _ of wakeUps(services.notifications, 'run:1')) {
    if ((await services.db.rows(sql`select from run_step where created > 0`)).length > 0) break;
  }
  expect(await command.stop('SIGINT')).toMatchObject({ code: 130, stdout: '' });
  expect(await services.db.rows(sql`select status, stop_code from run`)).toEqual([
    { status: 'PAUSED', stop_code: 'INTERRUPTED' },
  ]);

  const { code, stdout, stderr } = await run(funnelFile(), ...args);
  expect([code, namesIn(stdout), stderr]).toEqual([
    0,
    ['A', 'B'],
    expect.stringContaining('Cancelled the paused run 1'),
  ]);
});
