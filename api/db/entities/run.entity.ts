import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export enum RunStatus {
  QUEUED = 'QUEUED',
  RUNNING = 'RUNNING',
  PAUSED = 'PAUSED',
  COMPLETED = 'COMPLETED',
  FAILED = 'FAILED',
  CANCELLED = 'CANCELLED',
}

export enum RunTrigger {
  MANUAL = 'MANUAL',
  SCHEDULE = 'SCHEDULE',
  NEW_INPUT = 'NEW_INPUT',
}

export interface Budget {
  calls?: number | null;
  tokens?: number | null;
  cost?: number | null;
}

@Entity('run')
export class RunEntity {
  @PrimaryGeneratedColumn('identity', { type: 'int' }) id!: number;
  @Column('int', { name: 'funnel_id' }) funnelId!: number;
  @Column('text') status!: RunStatus;
  @Column('text') trigger!: RunTrigger;
  @Column('boolean', { name: 'search_again' }) searchAgain!: boolean;
  /** Cached answers are not used. */
  @Column('boolean') fresh!: boolean;
  @Column('json', { nullable: true }) budget!: Budget | null;
  /** Why it paused or failed. */
  @Column('text', { name: 'stop_code', nullable: true }) stopCode!: string | null;
  @Column('text', { name: 'stop_reason', nullable: true }) stopReason!: string | null;
  @Column('timestamptz', { name: 'created_at', default: () => 'now()' }) createdAt!: Date;
  /** Set once nothing of it is in flight any more, which after a cancel can be a little later than the status. */
  @Column('timestamptz', { name: 'finished_at', nullable: true }) finishedAt!: Date | null;
}
