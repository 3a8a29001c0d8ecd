import sql, { join } from 'sql-template-tag';
import type { Tx } from '../db/database';
import { ProcessorEntity } from '../db/entities/processor.entity';
import { chunkOf, firstIdOf, idList, madeBy } from '../db/ids';
import { notify } from '../db/notifications';
import { refuseIfAny, UserError } from '../core/errors';
import { Graph } from '../store/graph';
import { lockForAppend, refuseIfRunning } from '../store/locks';
import { forgetMemories } from '../store/memories';
import { writeChanges, type Rewrite } from '../store/write-changes';
import type { ProcessorDefinition } from './definition';
import { effectsOf, rewritesFor } from './edit-effects';
import { rekeyDedupe } from './rekey-dedupe';
import { sourcesWithOutcomes } from './waiting';

/** Pairs of an old name and a new one. Any other processor is known by its name. */
export type Renames = ReadonlyMap<string, string>;

/** Makes the stored processors match checked definitions, under the funnel's lock. False if they already did. */
export async function saveProcessors(
  tx: Tx,
  funnelId: number,
  before: Graph,
  definitions: ProcessorDefinition[],
  renames?: Renames,
): Promise<boolean> {
  const stored = new Map(before.processors.map((old) => [renames?.get(old.name) ?? old.name, old]));
  const after = new Graph<ProcessorEntity>([]);
  for (const [position, definition] of definitions.entries()) {
    const row = { ...rowOf(definition, after), position };
    const old = stored.get(row.name);
    // Another kind is another processor: nothing that the old one decided holds for it.
    const kept = old?.kind === row.kind ? old : undefined;
    after.processors.push(kept ? { ...kept, ...row } : await tx.orm.save(ProcessorEntity, { ...row, funnelId }));
  }

  const dropped = before.processors.filter(({ id }) => !after.has(id));
  const kept = after.processors.filter(({ id }) => before.has(id));
  const edited = kept.filter((next) => contentOf(next) !== contentOf(before.get(next.id)));
  const moved = kept.filter(({ id, position }) => position !== before.get(id).position);
  if (kept.length === after.processors.length && dropped.length + edited.length + moved.length === 0) return false;

  const affected = kept
    .map((processor) => ({ processor, ...effectsOf(processor.id, before, after) }))
    .filter(
      ({ processor, filterChanged, changedSettings }) =>
        edited.includes(processor) || filterChanged || changedSettings.length > 0,
    );
  await refuseIfRunning(tx, [...dropped.map(({ id }) => id), ...affected.map(({ processor }) => processor.id)]);
  await refuseIfHolding(tx, dropped, after);

  const rewrites: Rewrite[] = [];
  for (const { id } of dropped) rewrites.push({ consumerId: id, sourceIds: await sourcesWithOutcomes(tx, id) });
  for (const { processor, ...effects } of affected) {
    const sourceIds = await sourcesWithOutcomes(tx, processor.id);
    rewrites.push(...rewritesFor(processor, effects, sourceIds));
    for (const formerId of sourceIds.filter((id) => !processor.sourceIds.includes(id))) {
      await tx.rows(
        sql`delete from outcome_note where consumer_id = ${processor.id} and ${madeBy('packet_id', formerId)}`,
      );
    }
    if (effects.changedSettings.length > 0) {
      processor.settingsVersion++;
      processor.staleBelow = firstIdOf(processor.id) + processor.nextNumber;
    }
    if (processor.kind === 'dedupe' && effects.changedSettings.includes('key'))
      await rekeyDedupe(tx, after, processor, sourceIds);
  }

  await lockInOrder(tx, funnelId, rewrites);
  if (rewrites.length > 0) await writeChanges(tx, { rewrites });
  for (const processor of new Set([...affected.map(({ processor }) => processor), ...moved])) {
    const { id, position, settingsVersion, staleBelow } = processor;
    await tx.orm.update(ProcessorEntity, id, { ...editableOf(processor), position, settingsVersion, staleBelow });
  }
  for (const { id } of dropped) await deleteRows(tx, id);
  return true;
}

function rowOf({ sources, ...definition }: ProcessorDefinition, earlier: Graph) {
  return {
    ...definition,
    sourceIds: sources.flatMap((name) => earlier.named(name)?.id ?? []),
    filter: definition.filter ?? null,
    when: definition.when ?? null,
    maxPackets: definition.maxPackets ?? null,
    packetsPerSecond: definition.packetsPerSecond ?? null,
  };
}

function editableOf({ name, sourceIds, config, filter, when, maxPackets, packetsPerSecond }: ProcessorEntity) {
  return { name, sourceIds, config, filter, when, maxPackets, packetsPerSecond };
}

/** As text, since the order of a setting's fields is the order of columns. */
const contentOf = (processor: ProcessorEntity) => JSON.stringify(editableOf(processor));

async function refuseIfHolding(tx: Tx, dropped: ProcessorEntity[], after: Graph): Promise<void> {
  const ids = dropped.map(({ id }) => id).sort((a, b) => a - b);
  if (ids.length === 0) return;
  for (const id of ids) await lockForAppend(tx, id);
  const holding = await tx.rows<{ name: string }>(sql`
    select name from processor where id = any(${idList(ids)}) and created + processed + error + filtered > 0
    order by position`);
  refuseIfAny(
    holding.map(({ name }) => {
      const refused = after.named(name) ? 'its kind cannot change' : 'it cannot be left out';
      const message = `Processor "${name}" holds packets, so ${refused}. Delete its packets first.`;
      return new UserError('PROCESSOR_HAS_PACKETS', message, ['processors']);
    }),
  );
}

/** An edit writes more processor rows than `writeChanges` locks, while a run may go on in the same funnel. */
async function lockInOrder(tx: Tx, funnelId: number, rewrites: Rewrite[]): Promise<void> {
  const chunks = rewrites.flatMap(({ sourceIds }) => sourceIds.map((id) => chunkOf('id', id)));
  if (chunks.length > 0) await tx.rows(sql`select from chunk where ${join(chunks, ' or ')} order by id for update`);
  await tx.rows(sql`select from processor where funnel_id = ${funnelId} order by id for no key update`);
}

/** Tombstones stay, for walks to cross. */
async function deleteRows(tx: Tx, processorId: number): Promise<void> {
  await forgetMemories(tx, [processorId]);
  await tx.rows(sql`
    with chunks as (delete from chunk where ${chunkOf('id', processorId)}),
    searches as (delete from searched_table where processor_id = ${processorId})
    delete from processor where id = ${processorId}`);
  await notify(tx, `processor:${processorId}`);
}
