import { Column, Entity, PrimaryColumn } from 'typeorm';

/** The words that go with an outcome. Most outcomes need none, and are a letter in their chunk. */
@Entity('outcome_note')
export class OutcomeNoteEntity {
  @PrimaryColumn('int', { name: 'packet_id' }) packetId!: number;
  @PrimaryColumn('int', { name: 'consumer_id' }) consumerId!: number;
  @Column('int', { name: 'run_id' }) runId!: number;
  /** Holds no payload value, so that a run's errors can be grouped by it. */
  @Column('text') cause!: string;
  /** The full reason, where it says more than the cause. It goes when its packet is deleted. */
  @Column('text', { nullable: true }) message!: string | null;
  /** For a duplicate: the input that came first. */
  @Column('int', { name: 'refers_to', nullable: true }) refersTo!: number | null;
  @Column('boolean', { name: 'is_error' }) isError!: boolean;
}
