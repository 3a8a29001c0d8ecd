import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export enum SecretPlacement {
  AUTO = 'AUTO',
  BEARER = 'BEARER',
  TOKEN = 'TOKEN',
  BASIC = 'BASIC',
  HEADER = 'HEADER',
  QUERY = 'QUERY',
}

@Entity('connection')
export class ConnectionEntity {
  @PrimaryGeneratedColumn('identity', { type: 'int' }) id!: number;
  @Column('text') name!: string;
  @Column('text', { name: 'base_url' }) baseUrl!: string;
  /** Encrypted, and bound to the base URL's origin. */
  @Column('bytea', { name: 'sealed_secret', nullable: true }) sealedSecret!: Buffer | null;
  @Column('text', { name: 'secret_placement', default: 'AUTO' }) secretPlacement!: SecretPlacement;
  /** The header or query parameter that carries the secret. */
  @Column('text', { name: 'secret_name', nullable: true }) secretName!: string | null;
  @Column('float8', { name: 'requests_per_second', nullable: true }) requestsPerSecond!: number | null;
  @Column('float8', { name: 'price_per_call', nullable: true }) pricePerCall!: number | null;
  @Column('float8', { name: 'price_per_million_tokens_in', nullable: true }) pricePerMillionTokensIn!: number | null;
  @Column('float8', { name: 'price_per_million_tokens_out', nullable: true }) pricePerMillionTokensOut!: number | null;
}
