import fc from 'fast-check';

/** Gives whole numbers below its argument: the same ones for the same seed. */
export function diceFor(seed: number): (below: number) => number {
  const throws = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 10_000 });
  let thrown = 0;
  return (below) => throws[thrown++ % throws.length] % below;
}

export type Dice = ReturnType<typeof diceFor>;

/** `count` call numbers, one in each of as many equal stretches of a run's first nine tenths. */
export function momentsIn(callCount: number, count: number, dice: Dice): number[] {
  const stretch = Math.floor((0.9 * callCount) / count);
  return Array.from({ length: count }, (_, index) => index * stretch + 1 + dice(stretch));
}
