import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { Budget } from './run.entity';

export interface Schedule {
  cron: string;
  timeZone: string;
  budget?: Budget;
}

export interface AutoRun {
  budget?: Budget;
}

@Entity('funnel')
export class FunnelEntity {
  @PrimaryGeneratedColumn('identity', { type: 'int' }) id!: number;
  @Column('text') name!: string;
  /** Rises with every edit, so that an edit made on an older state can be refused. */
  @Column('int', { default: 1 }) version!: number;
  @Column('json', { nullable: true }) schedule!: Schedule | null;
  @Column('json', { name: 'auto_run', nullable: true }) autoRun!: AutoRun | null;
  @Column('timestamptz', { name: 'next_tick_at', nullable: true }) nextTickAt!: Date | null;
  @Column('timestamptz', { name: 'created_at', default: () => 'now()' }) createdAt!: Date;
}
