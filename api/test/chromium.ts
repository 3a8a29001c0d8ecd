import { spawnSync } from 'node:child_process';

const ON_PATH = 'command -v chromium || command -v chromium-browser || command -v google-chrome';

/** Empty where there is none. */
export function findChromium(): string {
  return process.env.CHROMIUM_PATH ?? String(spawnSync('sh', ['-c', ON_PATH]).stdout).trim();
}
