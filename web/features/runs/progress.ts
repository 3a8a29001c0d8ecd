import type { RunSummary, StepSummary } from './fragments';

export const isWorking = ({ status }: Pick<RunSummary, 'status'>) => status === 'QUEUED' || status === 'RUNNING';

export const doneBy = (step: StepSummary) => step.processed + step.filtered + step.error;

export const sumOf = <Item>(items: readonly Item[], read: (item: Item) => number) =>
  items.reduce((sum, item) => sum + read(item), 0);

export const foundNothingNew = (run: RunSummary) => run.status === 'COMPLETED' && sumOf(run.steps, doneBy) === 0;

/** From 0 to 1, by processor id. A step that keeps up with its sources is only as far as the slowest of them. */
export function sharesDone({ steps }: RunSummary): Map<string, number> {
  const byProcessor = new Map<string, number>();
  // Sources come before their consumers.
  for (const step of steps) {
    const arrived = Math.min(1, ...step.processor.sources.map(({ id }) => byProcessor.get(id) ?? 1));
    const known = doneBy(step) + step.remaining;
    byProcessor.set(
      step.processor.id,
      known === 0 ? Number(step.finishedAt !== null) : (arrived * doneBy(step)) / known,
    );
  }
  return byProcessor;
}

/** Seconds from `start` until `end`, or until `now` while it goes on. */
export const secondsBetween = (start: string, end: string | null, now: number) =>
  Math.max(0, ((end ? Date.parse(end) : now) - Date.parse(start)) / 1000);
