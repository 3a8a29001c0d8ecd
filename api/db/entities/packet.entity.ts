import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { JsonObject } from '../../core/json';

@Entity('packet')
export class PacketEntity {
  @PrimaryColumn('int') id!: number;
  @Column('int', { name: 'parent_id', nullable: true }) parentId!: number | null;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
  @Column('int', { name: 'run_id', nullable: true }) runId!: number | null;
  @Column('int', { name: 'settings_version' }) settingsVersion!: number;
  /** The ancestors' ids, root first. */
  @Column('bigint', { array: true }) path!: number[];
  /** Null once the packet is deleted. */
  @Column('jsonb', { nullable: true }) payload!: JsonObject | null;
}
