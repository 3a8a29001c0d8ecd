import type { RunSummary, StepSummary } from './fragments';

export const isWorking = ({ status }: Pick<RunSummary, 'status'>) => status === 'QUEUED' || status === 'RUNNING';

export const doneBy = (step: StepSummary) => step.processed + step.filtered + step.error;

export function percentDone(step: StepSummary): number {
  const total = doneBy(step) + step.remaining;
  if (total === 0) return step.finishedAt ? 100 : 0;
  return (100 * doneBy(step)) / total;
}

export const sumOf = <Item>(items: readonly Item[], read: (item: Item) => number) =>
  items.reduce((sum, item) => sum + read(item), 0);

/** Seconds from `start` until `end`, or until `now` while it goes on. */
export const secondsBetween = (start: string, end: string | null, now: number) =>
  Math.max(0, ((end ? Date.parse(end) : now) - Date.parse(start)) / 1000);
