import { useEffect, useEffectEvent, useState } from 'react';

const PAUSE_MILLISECONDS = { shortest: 250, afterFailure: 3000 };

/**
 * Calls `catchUp` while `behind`, one call at a time, and rests twice as long as each call took, so that a busy run
 * cannot make the page flood the database. A new `key` need not wait for the old one's rest.
 */
export function useCatchUp(key: string, behind: boolean, catchUp: () => Promise<unknown>): void {
  const [busyKey, setBusyKey] = useState<string>();
  const run = useEffectEvent(async () => {
    setBusyKey(key);
    const start = performance.now();
    const pause = await catchUp().then(
      () => Math.max(PAUSE_MILLISECONDS.shortest, 2 * (performance.now() - start)),
      () => PAUSE_MILLISECONDS.afterFailure,
    );
    setTimeout(() => setBusyKey((busy) => (busy === key ? undefined : busy)), pause);
  });
  const due = behind && busyKey !== key;
  useEffect(() => {
    if (due) void run();
  }, [due, key]);
}
