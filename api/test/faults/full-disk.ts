import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { accepted, funnelOn } from '../funnel-api';
import { csvOf, upload } from './all-or-nothing';
import { onSite, until, type Site } from './site';
import { createWorkload, statusWhenStopped } from './workload';

interface Disk {
  fill(): unknown;
  free(): unknown;
}

/** The disk fills under a run of calls, under a local run and under an import. Once there is room, all three go on. */
async function fillUnderWork(site: Site, disk: Disk, rows: number) {
  const server = await site.startServer();
  const { service, funnel, verify, callCount } = await createWorkload(site, [server], rows);
  const local = await funnelOn(server as any, [
    { name: 'rows', kind: 'input' },
    { name: 'copies', kind: 'filter', sources: ['rows'] },
  ]);
  const total = async (name: string) => (await local.processor(name, 'counts { total }')).counts.total;
  const imported = 20 * rows;
  await upload(server, local.ids.rows, csvOf(imported));

  const runs = [await funnel.start()];
  await service.called(callCount >> 2);
  service.hold();
  await disk.fill();
  service.release();
  runs.push(await local.start());
  for (const { id } of runs) assert.equal(await statusWhenStopped(site, id), 'PAUSED DISK_FULL');
  const refused = await upload(server, local.ids.rows, csvOf(imported, 1));
  assert.deepEqual([refused.status, (await refused.json()).code, await total('rows')], [507, 'DISK_FULL', imported]);

  await disk.free();
  for (const { id } of runs) accepted(await local.ask(`mutation { resumeRun(id: ${id}) { userErrors { message } } }`));
  assert.equal(await statusWhenStopped(site, runs[1].id), 'COMPLETED');
  assert.equal(await verify(runs[0].id), 0);
  assert.deepEqual(service.repeated(), []);
  await upload(server, local.ids.rows, csvOf(imported, 1));
  assert.deepEqual([await total('rows'), await total('copies')], [2 * imported, imported]);
}

/** As with a server at DATABASE_URL, whose own error is all that tells of its disk. */
export const diskFullError = ({ rows }: { rows: number }) =>
  onSite({}, async (site) => {
    await site.rows(`create table disk_is_full ();
      create function full_disk() returns trigger language plpgsql
        as 'begin if exists (select from disk_is_full) then raise disk_full; end if; return null; end';
      create trigger full_disk before insert on packet execute function full_disk()`);
    const fill = () => site.rows('insert into disk_is_full default values');
    await fillUnderWork(site, { fill, free: () => site.rows('delete from disk_is_full') }, rows);
  });

/** Without a byte left PostgreSQL may crash, and then the run waits instead of pausing. */
async function fillToTheLastByte(site: Site, disk: Disk, rows: number) {
  const server = await site.startServer();
  const { service, funnel, verify, callCount } = await createWorkload(site, [server], rows);
  const { id } = await funnel.start();
  await service.called(callCount >> 2);
  await disk.fill();
  await sleep(5000);
  await disk.free();
  await until('PostgreSQL to answer', async () => (await server.fetch('/healthz')).ok);
  await server.query(`mutation { resumeRun(id: ${id}) { __typename } }`);
  assert.equal(await verify(id), 0);
  assert.deepEqual(service.repeated(), []);
}

/** The private server on a small file system, which another program fills: but for a few megabytes, and then wholly. */
export async function reallyFullDisk({ rows }: { rows: number }) {
  const folder = mkdtempSync(join(tmpdir(), 'datapackets-disk-'));
  const filler = join(folder, 'filler');
  const leaving = (bytes: number): Disk => ({
    fill() {
      const { bavail, bsize } = statfsSync(folder);
      spawnSync('sh', ['-c', `head -c ${bavail * bsize - bytes} /dev/zero > "$0"`, filler]);
    },
    free: () => rmSync(filler),
  });
  const isMounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=700m', 'tmpfs', folder]).status === 0;
  try {
    if (!isMounted) return 'skipped: this account may not mount a tmpfs';
    await onSite({ privateUnder: folder }, (site) => fillUnderWork(site, leaving(50e6), rows));
    await onSite({ privateUnder: folder }, (site) => fillToTheLastByte(site, leaving(0), rows));
  } finally {
    if (isMounted) execFileSync('umount', [folder]);
    rmSync(folder, { recursive: true });
  }
}
