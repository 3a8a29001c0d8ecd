import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export enum Role {
  VIEWER = 'VIEWER',
  EDITOR = 'EDITOR',
  ADMIN = 'ADMIN',
}

@Entity('access_token')
export class AccessTokenEntity {
  @PrimaryGeneratedColumn('identity', { type: 'int' }) id!: number;
  @Column('text') name!: string;
  @Column('text') role!: Role;
  @Column('bytea', { name: 'secret_hash' }) secretHash!: Buffer;
  /** Only on the owner's token, whose secret is derived from this and the secrets' key. */
  @Column('text', { nullable: true }) seed!: string | null;
  @Column('timestamptz', { name: 'created_at', default: () => 'now()' }) createdAt!: Date;
}
