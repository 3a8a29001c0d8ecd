import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity('run_step')
export class RunStepEntity {
  @PrimaryGeneratedColumn('identity', { type: 'int' }) id!: number;
  @Column('int', { name: 'run_id' }) runId!: number;
  @Column('int', { name: 'processor_id' }) processorId!: number;
  /** The outcome letters of the inputs that it takes: pending ones, errors on a retry, and so on. */
  @Column('text') takes!: string;
  @Column('int', { name: 'max_packets', nullable: true }) maxPackets!: number | null;
  /** How many such inputs there were when the run began. */
  @Column('int') backlog!: number;
  /** For each source or table that is not in this run: the first packet id that came after the run began. */
  @Column('jsonb') bounds!: Record<number, number>;
  /** For each source: the first packet id that the step has not looked at. */
  @Column('jsonb', { default: {} }) cursors!: Record<number, number>;
  @Column('int', { default: 0 }) taken!: number;
  @Column('int', { default: 0 }) processed!: number;
  @Column('int', { default: 0 }) filtered!: number;
  @Column('int', { default: 0 }) error!: number;
  @Column('int', { default: 0 }) created!: number;
  @Column('timestamptz', { name: 'paced_until', nullable: true }) pacedUntil!: Date | null;
  @Column('timestamptz', { name: 'started_at', nullable: true }) startedAt!: Date | null;
  @Column('timestamptz', { name: 'finished_at', nullable: true }) finishedAt!: Date | null;
}
