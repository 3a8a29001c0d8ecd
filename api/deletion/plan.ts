import { createHash } from 'node:crypto';
import type { Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { processorIdOf } from '../db/ids';
import type { Marks, Rewrite } from '../store/write-changes';
import { allOf, descendantsOf, merged, packetsOf, type Found } from './walk';

export interface Plan {
  /** The packets that go. Tombstones are not among them. */
  ids: number[];
  /** Earlier tombstones that it crosses. */
  crossedIds?: number[];
  /** Their descendants stay. */
  detaches?: boolean;
  /**
   * Set where work is taken back, as opposed to packets being rejected: `ids`, and perhaps earlier tombstones.
   * Their dedupe keys are freed, and the yield report no longer counts them.
   */
  undoneIds?: number[];
  /** These forget all that they have done. */
  cleared?: ProcessorEntity[];
  /** Outcomes that the deletion replaces, such as those of inputs that are to be taken again. */
  marks?: Marks[];
  rewrites?: Rewrite[];
}

export async function packetsOfAll(db: Queryable, processors: ProcessorEntity[]): Promise<Found> {
  const found: Found[] = [];
  for (const { id } of processors) found.push(await packetsOf(db, id));
  return merged(...found);
}

export async function withDescendants(db: Queryable, found: Found): Promise<Found> {
  return merged(found, await descendantsOf(db, allOf(found)));
}

/** How many of these packets each processor made. */
export function countsByProcessor(ids: readonly number[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const id of ids) counts.set(processorIdOf(id), (counts.get(processorIdOf(id)) ?? 0) + 1);
  return counts;
}

/** Ids are never reused, so equal ids mean the same packets. */
export function confirmationOf({ ids, cleared = [] }: Plan): string {
  const sorted = (numbers: number[]) => Float64Array.from(numbers).sort();
  return createHash('sha256')
    .update(sorted(cleared.map(({ id }) => id)))
    .update(sorted(ids))
    .digest('base64url');
}
