import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity('processor')
export class ProcessorEntity {
  @PrimaryGeneratedColumn('identity', { type: 'int' }) id!: number;
  @Column('int', { name: 'funnel_id' }) funnelId!: number;
  /** Sources and tables come before their readers. */
  @Column('int') position!: number;
  @Column('text') name!: string;
  @Column('text') kind!: string;
  /** As the user wrote it, without defaults. */
  @Column('json') config!: object;
  @Column('bigint', { name: 'source_ids', array: true }) sourceIds!: number[];
  @Column('text', { nullable: true }) filter!: string | null;
  @Column('text', { nullable: true }) when!: string | null;
  @Column('int', { name: 'max_packets', nullable: true }) maxPackets!: number | null;
  @Column('float8', { name: 'packets_per_second', nullable: true }) packetsPerSecond!: number | null;
  /** Rises with every edit that affects results. */
  @Column('int', { name: 'settings_version', default: 1 }) settingsVersion!: number;
  /** Its packets with a lower id were made by older settings. */
  @Column('int', { name: 'stale_below', default: 0 }) staleBelow!: number;
  /** Payload fields in the order first seen; jsonb forgets it. */
  @Column('text', { array: true, default: '{}' }) columns!: string[];
  @Column('int', { name: 'next_number', default: 0 }) nextNumber!: number;
  @Column('int', { name: 'last_event', default: 0 }) lastEvent!: number;
  @Column('int', { default: 0 }) created!: number;
  @Column('int', { default: 0 }) processed!: number;
  @Column('int', { default: 0 }) error!: number;
  @Column('int', { default: 0 }) filtered!: number;
}
