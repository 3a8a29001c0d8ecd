import sql from 'sql-template-tag';
import { toStorableJson } from '../../core/json';
import { together } from '../../db/database';
import { RunStatus } from '../../db/entities/run.entity';
import { firstIdOf, idList } from '../../db/ids';
import { CHANNEL } from '../../db/notifications';
import type { Note } from '../../processors/kind';
import { OUTCOME, statusOfOutcome } from '../../store/chunk';
import { writeChanges } from '../../store/write-changes';
import { tableIdsOf } from '../start-run';
import { finishRunIfDone } from '../stop-run';
import { wakeSteps } from '../wake';
import type { OpenStep } from './open-step';

export interface StepState {
  isFinished: boolean;
  /** It wants another turn at once. */
  continues?: boolean;
  /** How long its pace keeps it from taking further inputs. */
  restMs: number;
}

/** What one transaction makes of a step's inputs. `save` commits it all together. */
export class StepResults {
  private readonly inputIds: number[] = [];
  private readonly letters: string[] = [];
  private readonly notes: (Note & { id: number; refersTo?: number; isError: boolean })[] = [];
  private readonly columns: Set<string>;
  private readonly firstId: number;
  private readonly before: string;
  private created = 0;

  constructor(private readonly open: OpenStep) {
    this.firstId = firstIdOf(open.processor.id) + open.processor.nextNumber;
    this.columns = new Set(open.processor.columns);
    this.before = JSON.stringify(open.step);
  }

  get nextId(): number {
    return this.firstId + this.created;
  }

  get columnCount(): number {
    return this.columns.size;
  }

  /** Those that the processor does not have yet. */
  newAmong(columns: Iterable<string>): string[] {
    return [...new Set(columns)].filter((name) => !this.columns.has(name));
  }

  /** For packet rows that were inserted from `nextId` on. */
  addOutputs(count: number, columns: string[]): void {
    this.created += count;
    for (const name of columns) this.columns.add(name);
  }

  settle(id: number, letter: string, note?: Note & { refersTo?: number }): void {
    this.inputIds.push(id);
    this.letters.push(letter);
    if (note) this.notes.push({ id, ...note, isError: letter === OUTCOME.error });
  }

  async save(state: StepState): Promise<void> {
    const { tx, step, run, processor } = this.open;
    const { inputIds, firstId, created } = this;
    if (inputIds.length === 0 && !state.isFinished && !state.continues && this.before === JSON.stringify(step)) return;

    await this.saveNotes();
    await together(
      this.saveStep(state),
      this.wakeReaders(state),
      inputIds.length > 0 &&
        writeChanges(tx, {
          appended: { firstId, count: created, columns: [...this.columns].slice(processor.columns.length) },
          marks: [{ consumerId: processor.id, packetIds: inputIds, letters: this.letters.join('') }],
        }),
    );
    if (run.status === RunStatus.QUEUED) {
      await tx.rows(sql`update run set status = 'RUNNING' where id = ${run.id} and status = 'QUEUED'`);
    }
    if (state.isFinished) await finishRunIfDone(tx, run.id);
  }

  private async saveStep({ isFinished, restMs }: StepState): Promise<void> {
    const { tx, step, run } = this.open;
    const counts = { processed: 0, filtered: 0, error: 0, created: this.created };
    for (const letter of this.letters) counts[statusOfOutcome(letter)]++;
    await tx.rows(sql`
      update run_step set cursors = ${JSON.stringify(step.cursors)}, taken = ${step.taken},
        processed = processed + ${counts.processed}, filtered = filtered + ${counts.filtered},
        error = error + ${counts.error}, created = created + ${counts.created},
        paced_until = clock_timestamp() + nullif(${restMs}::float8, 0) * interval '1 ms',
        started_at = coalesce(started_at, now()), finished_at = case when ${isFinished} then clock_timestamp() end
      where id = ${step.id}
      returning pg_notify(${CHANNEL}, ${`run:${run.id}`}), pg_notify(${CHANNEL}, ${`funnel:${run.funnelId}`})`);
  }

  private async wakeReaders({ isFinished, continues }: StepState): Promise<void> {
    const { tx, run, graph, processor } = this.open;
    const readers = graph.processors.filter(
      (other) =>
        (other.sourceIds.includes(processor.id) && (isFinished || this.created > 0)) ||
        (isFinished && tableIdsOf(graph, other).includes(processor.id)),
    );
    const wokenIds = [...readers, ...(continues ? [processor] : [])].map(({ id }) => id);
    if (wokenIds.length > 0) await wakeSteps(tx, sql`s.run_id = ${run.id} and p.id = any(${idList(wokenIds)})`);
  }

  private async saveNotes(): Promise<void> {
    const { tx, step } = this.open;
    if (step.takes !== OUTCOME.pending && this.inputIds.length > 0) {
      await tx.rows(sql`
        delete from outcome_note where consumer_id = ${step.processorId} and packet_id = any(${idList(this.inputIds)})`);
    }
    if (this.notes.length === 0) return;
    await tx.rows(sql`
      insert into outcome_note (packet_id, consumer_id, run_id, cause, message, refers_to, is_error)
      select id, ${step.processorId}, ${step.runId}, cause, message, "refersTo", "isError"
      from json_to_recordset(${toStorableJson(this.notes)})
        n(id bigint, cause text, message text, "refersTo" bigint, "isError" bool)
      on conflict (packet_id, consumer_id) do update
      set (run_id, cause, message, refers_to, is_error) = (
        excluded.run_id, excluded.cause, excluded.message, excluded.refers_to, excluded.is_error)`);
  }
}
