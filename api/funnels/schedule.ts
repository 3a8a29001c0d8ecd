import { Cron } from 'croner';
import type { Schedule } from '../db/entities/funnel.entity';

/** The first tick later than `after`, or null if there is none. Throws on a wrong pattern. */
export function nextTick({ cron, timeZone }: Schedule, after: Date): Date | null {
  // Croner would read text with a colon as one date.
  if (cron.includes(':')) throw new TypeError('A cron pattern has no colon');
  return new Cron(cron, { timezone: timeZone, mode: '5-part' }).nextRun(after);
}
