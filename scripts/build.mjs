// Builds the API into dist/ and the web app into web/out/, each only if its sources have changed.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import './install.mjs';
import { root, run } from './run.mjs';

const NOT_SOURCE = /^(\..*|node_modules|out(-.*)?|test|e2e|.*\.test\.ts|.*-env\.d\.ts|.*\.tsbuildinfo)$/;

function filesUnder(path) {
  if (!statSync(join(root, path)).isDirectory()) return [path];
  return readdirSync(join(root, path))
    .filter((name) => !NOT_SOURCE.test(name))
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

function fingerprintOf(sources) {
  const hash = createHash('sha256');
  for (const file of ['package-lock.json', ...sources].flatMap(filesUnder)) {
    hash.update(file).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}

async function buildIfChanged(what, sources, output, build) {
  const stamp = join(root, output, '.sources');
  const fingerprint = fingerprintOf(sources);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === fingerprint) return;
  process.stderr.write(`Building ${what}…\n`);
  rmSync(join(root, output), { recursive: true, force: true });
  await build();
  writeFileSync(stamp, fingerprint);
}

const runPackage = (script, ...args) => run(process.execPath, [join('node_modules', script), ...args]);

await Promise.all([
  buildIfChanged('the API', ['api', 'ormconfig.ts', 'tsconfig.json'], 'dist', async () => {
    // `npm run typecheck` checks the types.
    await runPackage('typescript/bin/tsc', '--noCheck');
    chmodSync(join(root, 'dist/api/cli/main.js'), 0o755);
  }),
  buildIfChanged('the web app', ['web', 'schema.graphql'], 'web/out', () =>
    runPackage('next/dist/bin/next', 'build', 'web'),
  ),
]);
