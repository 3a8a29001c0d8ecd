/** Splits `total` evenly. What one does not want goes to the others, and an odd remainder to the first. */
export function fairShares(total: number, wants: readonly number[]): number[] {
  const shares = wants.map(() => 0);
  const modestFirst = [...wants.entries()].sort(([, a], [, b]) => a - b);
  modestFirst.forEach(([index, wanted], served) => {
    const share = Math.min(wanted, Math.ceil(total / (wants.length - served)));
    shares[index] = share;
    total -= share;
  });
  return shares;
}

/** One worker's part in a step's concurrency. */
export interface Share {
  workerId: string;
  wanted: number;
  /** How many inputs it may have running. It falls only once they have ended. */
  held: number;
}

/** How many inputs this worker may run: its fair share, as far as the others have let go of it. */
export function slotsOf(concurrency: number, wanted: number, workerId: string, others: readonly Share[]): number {
  const all = [...others, { workerId, wanted }].sort((a, b) => (a.workerId < b.workerId ? -1 : 1));
  const shares = fairShares(
    concurrency,
    all.map((share) => share.wanted),
  );
  const fair = shares[all.findIndex((share) => share.workerId === workerId)] ?? 0;
  const free = others.reduce((left, { held }) => left - held, concurrency);
  return Math.max(0, Math.min(fair, free));
}
