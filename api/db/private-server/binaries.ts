import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { UserError } from '../../core/errors';
import { installWithApt } from './apt';

export const OLDEST_MAJOR = 15;

/** Who runs a program; empty for the current user. */
export interface Account {
  uid?: number;
  gid?: number;
}

// Debian, Red Hat and Homebrew keep each major version off the PATH.
const VERSIONED_FOLDERS: [string, RegExp][] = [
  ['/usr/lib/postgresql', /^\d+$/],
  ['/usr', /^pgsql-\d+$/],
  ['/opt/homebrew/opt', /^postgresql/],
  ['/usr/local/opt', /^postgresql/],
];

function candidateFolders(): string[] {
  const versioned = VERSIONED_FOLDERS.filter(([parent]) => existsSync(parent)).flatMap(([parent, pattern]) =>
    readdirSync(parent)
      .filter((name) => pattern.test(name))
      .map((name) => join(parent, name, 'bin'))
      .sort()
      .reverse(),
  );
  return [...(process.env.PATH ?? '').split(delimiter), ...versioned];
}

/** The path of the first PostgreSQL `program` of a fitting major version that the account can run. */
export function findProgram(program: string, fits: (major: number) => boolean, account: Account = {}) {
  return candidateFolders()
    .map((folder) => join(folder, program))
    .find((path) => {
      if (!existsSync(path)) return false;
      const { stdout } = spawnSync(path, ['--version'], { ...account, cwd: '/', encoding: 'utf8' });
      return fits(Number(/\(PostgreSQL\) (\d+)/.exec(stdout ?? '')?.[1]));
    });
}

// Debian would also create a cluster and start it on a TCP port, which nobody asked for.
const aptCommands = (major?: number) => `
  package=$(apt-cache search --names-only '^postgresql-${major ?? '(1[5-9]|[2-9][0-9])'}$' | cut -d' ' -f1 | sort | tail -n 1)
  test -n "$package"
  setting=/etc/postgresql-common/createcluster.d/datapackets.conf
  trap 'rm -f $setting' EXIT
  mkdir -p "$(dirname $setting)"
  echo 'create_main_cluster = false' > $setting
  apt-get install -qq --no-install-recommends "$package"`;

/** Finds or installs `initdb` or `postgres`. An existing cluster opens only with the `major` version that made it. */
export async function serverProgram(program: string, account: () => Account, major?: number): Promise<string> {
  const find = () => findProgram(program, (found) => (major ? found === major : found >= OLDEST_MAJOR), account());
  const found = find();
  if (found) return found;
  await installWithApt(`PostgreSQL ${major ?? ''}`.trim(), aptCommands(major));
  return find() ?? refuseWithoutServer(major);
}

function refuseWithoutServer(major?: number): never {
  const lines = [
    major
      ? `This data folder was made by PostgreSQL ${major} and opens with no other version. Install it:`
      : `DataPackets needs PostgreSQL ${OLDEST_MAJOR} or newer. Install it:`,
    process.platform === 'darwin'
      ? `  brew install postgresql@${major ?? 17}`
      : `  conda install -c conda-forge postgresql${major ? `=${major}` : ''}`,
    "Your system's own package does as well. To use a server that you already have, set DATABASE_URL.",
  ];
  throw new UserError('NO_POSTGRESQL', lines.join('\n'));
}
