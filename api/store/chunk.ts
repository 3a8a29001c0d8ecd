import { CHUNK_SIZE } from '../db/ids';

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

export const totalOf = ({ created, processed, error, filtered }: StatusCounts): number =>
  created + processed + error + filtered;

/** How many of a processor's packets have ever been deleted. */
export const deletedCountOf = (processor: StatusCounts & { nextNumber: number }): number =>
  processor.nextNumber - totalOf(processor);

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
const STATUS_OF_RANK = Buffer.from(WEAKEST_FIRST.map((status) => STATUS[status]).join(''));
const DELETED = STATUS.deleted.charCodeAt(0);

/** A whole chunk's letters as bytes, with `rest` after those of the text. */
function bytesOf(text: string, rest: string): Buffer {
  const bytes = Buffer.allocUnsafe(CHUNK_SIZE).fill(rest);
  bytes.write(text, 'latin1');
  return bytes;
}

/** A chunk being changed under its row lock. */
export class Chunk {
  private size: number;
  private readonly statuses: Buffer;
  private readonly outcomes = new Map<number, Buffer>();
  /** 1 for each packet that watchers must hear about. */
  readonly touched = new Uint8Array(CHUNK_SIZE);

  constructor(readonly before: ChunkRow) {
    this.size = before.statuses.length;
    this.statuses = bytesOf(before.statuses, STATUS.created);
    for (const [consumerId, letters] of Object.entries(before.outcomes)) {
      this.outcomes.set(Number(consumerId), bytesOf(letters, OUTCOME.pending));
    }
  }

  static empty(id: number): Chunk {
    return new Chunk(emptyRow(id));
  }

  growTo(size: number): void {
    this.touched.fill(1, this.size, size);
    this.size = Math.max(this.size, size);
  }

  setOutcome(consumerId: number, offset: number, letter: string): void {
    if (this.statuses[offset] === DELETED) return;
    let letters = this.outcomes.get(consumerId);
    if (!letters) this.outcomes.set(consumerId, (letters = bytesOf('', OUTCOME.pending)));
    letters[offset] = letter.charCodeAt(0);
    // Its reason may be new even where its status is not.
    this.touched[offset] = 1;
  }

  rewriteOutcomes(consumerId: number, replacements: Record<string, string>): void {
    this.outcomes.get(consumerId)?.forEach((code, offset, letters) => {
      letters[offset] = replacements[String.fromCharCode(code)]?.charCodeAt(0) ?? code;
    });
  }

  forgetOutcomes(consumerId: number): void {
    this.outcomes.delete(consumerId);
  }

  delete(offset: number): void {
    this.touched[offset] ||= Number(this.statuses[offset] !== DELETED);
    this.statuses[offset] = DELETED;
    for (const letters of this.outcomes.values()) letters[offset] = OUTCOME.deleted.charCodeAt(0);
  }

  /** The row to store, with statuses and counts derived afresh. */
  settle(): ChunkRow {
    const { size, statuses, touched } = this;
    const row = emptyRow(this.before.id);
    const ranks = new Uint8Array(size);
    for (const [consumerId, letters] of this.outcomes) {
      let settled = 0;
      for (let offset = 0; offset < size; offset++) {
        const rank = RANK_OF_OUTCOME[letters[offset] ?? 0] ?? 0;
        if (rank > 0) settled++;
        if (rank > (ranks[offset] ?? 0)) ranks[offset] = rank;
      }
      row.outcomes[consumerId] = letters.toString('latin1', 0, size);
      row.settled[consumerId] = settled;
    }

    const counts = new Uint16Array(WEAKEST_FIRST.length);
    for (let offset = 0; offset < size; offset++) {
      if (statuses[offset] === DELETED) continue;
      const rank = ranks[offset] ?? 0;
      const status = STATUS_OF_RANK[rank] ?? 0;
      counts[rank] = (counts[rank] ?? 0) + 1;
      if (statuses[offset] !== status) touched[offset] = 1;
      statuses[offset] = status;
    }
    WEAKEST_FIRST.forEach((status, rank) => (row[status] = counts[rank] ?? 0));
    row.statuses = statuses.toString('latin1', 0, size);
    return row;
  }
}

function emptyRow(id: number): ChunkRow {
  return { id, statuses: '', outcomes: {}, settled: {}, created: 0, processed: 0, error: 0, filtered: 0 };
}
