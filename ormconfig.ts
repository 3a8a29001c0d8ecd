import 'reflect-metadata';
import { DataSource } from 'typeorm';
import { entities } from './api/db/entities';
import { migrations } from './api/db/migrations';

/** Entities and migrations, as both the product and the TypeORM command line use them. */
export const schemaOptions = { type: 'postgres', entities, migrations, installExtensions: false } as const;

export default new DataSource({ ...schemaOptions, url: process.env.DATABASE_URL });
