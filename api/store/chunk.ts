/**
 * A chunk holds the statuses and outcomes of 4,096 consecutive packets, one letter a packet. A step thus writes one
 * row where it would write thousands, and what is pending or in error is found without reading any packet.
 */

/** What a consumer made of a packet. A capital letter is the same outcome, reached under older settings. */
export const OUTCOME = {
  pending: '.',
  processed: 'p',
  /** Failed `when`, and was passed on unchanged. */
  skipped: 'w',
  filtered: 'f',
  duplicate: 'd',
  error: 'e',
  deleted: 'x',
} as const;

export const STATUS = { created: 'c', processed: 'p', error: 'e', filtered: 'f', deleted: 'x' } as const;

export interface StatusCounts {
  created: number;
  processed: number;
  error: number;
  filtered: number;
}
export type Status = keyof StatusCounts;
export const STATUSES = ['created', 'processed', 'error', 'filtered'] as const satisfies Status[];

export interface ChunkRow extends StatusCounts {
  id: number;
  statuses: string;
  /** By consumer id. Missing letters at the end are pending. */
  outcomes: Record<number, string>;
  /** By consumer id: how many of its undeleted packets have an outcome. */
  settled: Record<number, number>;
}

const STATUS_OF_OUTCOME: Record<string, Status> = {
  [OUTCOME.processed]: 'processed',
  [OUTCOME.skipped]: 'processed',
  [OUTCOME.filtered]: 'filtered',
  [OUTCOME.duplicate]: 'filtered',
  [OUTCOME.error]: 'error',
};

/** `created` stands for no outcome. */
export function statusOfOutcome(letter: string): Status {
  return STATUS_OF_OUTCOME[letter.toLowerCase()] ?? 'created';
}

/** The letters, each under the current settings and under older ones. */
export function ofAnySettings(...letters: string[]): string {
  return letters.map((letter) => letter + letter.toUpperCase()).join('');
}

/** The places in a chunk of the undeleted packets that have one of these letters among one consumer's outcomes. */
export function offsetsWith(letters: string, { statuses, outcomes }: { statuses: string; outcomes: string | null }) {
  const offsets: number[] = [];
  for (let offset = 0; offset < statuses.length; offset++) {
    const isWanted = letters.includes(outcomes?.[offset] ?? OUTCOME.pending);
    if (isWanted && statuses[offset] !== STATUS.deleted) offsets.push(offset);
  }
  return offsets;
}

const WEAKEST_FIRST = ['created', 'filtered', 'processed', 'error'] as const;
const RANK_OF_OUTCOME = Uint8Array.from({ length: 128 }, (_, code) =>
  WEAKEST_FIRST.indexOf(statusOfOutcome(String.fromCharCode(code))),
);
const DELETED = STATUS.deleted.charCodeAt(0);

/** A chunk being changed under its row lock. */
export class Chunk {
  private readonly statuses: string[];
  private readonly outcomes = new Map<number, string[]>();
  /** The offsets of the packets that watchers must hear about. */
  readonly touched = new Set<number>();

  constructor(readonly before: ChunkRow) {
    this.statuses = [...before.statuses];
    for (const [consumerId, letters] of Object.entries(before.outcomes)) {
      this.outcomes.set(Number(consumerId), [...letters]);
    }
  }

  static empty(id: number): Chunk {
    return new Chunk({ id, statuses: '', outcomes: {}, settled: {}, created: 0, processed: 0, error: 0, filtered: 0 });
  }

  growTo(size: number): void {
    while (this.statuses.length < size) this.statuses.push(STATUS.created);
  }

  setOutcome(consumerId: number, offset: number, letter: string): void {
    if (this.statuses[offset] === STATUS.deleted) return;
    const letters = this.outcomes.get(consumerId) ?? [];
    this.outcomes.set(consumerId, letters);
    while (letters.length < offset) letters.push(OUTCOME.pending);
    letters[offset] = letter;
    // Its reason may be new even where its status is not.
    this.touched.add(offset);
  }

  rewriteOutcomes(consumerId: number, replacements: Record<string, string>): void {
    const letters = this.outcomes.get(consumerId)?.map((letter) => replacements[letter] ?? letter);
    if (letters) this.outcomes.set(consumerId, letters);
  }

  forgetOutcomes(consumerId: number): void {
    this.outcomes.delete(consumerId);
  }

  delete(offset: number): void {
    this.statuses[offset] = STATUS.deleted;
    for (const letters of this.outcomes.values()) if (offset < letters.length) letters[offset] = OUTCOME.deleted;
  }

  /** The row to store, with statuses and counts derived afresh. */
  settle(): ChunkRow {
    const row = { ...Chunk.empty(this.before.id).before };
    const ranks = new Uint8Array(this.statuses.length);
    for (const [consumerId, letters] of this.outcomes) {
      const text = (row.outcomes[consumerId] = letters.join(''));
      let settled = 0;
      for (let offset = 0; offset < text.length; offset++) {
        const rank = RANK_OF_OUTCOME[text.charCodeAt(offset)] ?? 0;
        if (rank > 0) settled++;
        if (rank > (ranks[offset] ?? 0)) ranks[offset] = rank;
      }
      row.settled[consumerId] = settled;
    }
    row.statuses = this.statuses
      .map((letter, offset) => {
        if (letter.charCodeAt(0) !== DELETED) {
          const status = WEAKEST_FIRST[ranks[offset] ?? 0] ?? 'created';
          row[status]++;
          letter = STATUS[status];
        }
        if (letter !== this.before.statuses[offset]) this.touched.add(offset);
        return letter;
      })
      .join('');
    return row;
  }
}
