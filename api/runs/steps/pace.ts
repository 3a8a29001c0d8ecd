import type { OpenStep } from './open-step';

const SECONDS_PER_TURN = 0.2;

/** How many inputs the processor's `packetsPerSecond` lets the step take now. */
export function allowanceOf({ step, processor: { packetsPerSecond } }: OpenStep): number {
  if (!packetsPerSecond) return Infinity;
  return step.restMs > 0 ? 0 : Math.ceil(packetsPerSecond * SECONDS_PER_TURN);
}

/** How long the step must rest, once it has taken that many. */
export function restAfter({ step, processor: { packetsPerSecond } }: OpenStep, count: number): number {
  return step.restMs + (packetsPerSecond ? (1000 * count) / packetsPerSecond : 0);
}
