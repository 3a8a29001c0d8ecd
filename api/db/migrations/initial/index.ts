import type { MigrationInterface, QueryRunner } from 'typeorm';
import { access } from './access';
import { files } from './files';
import { funnels } from './funnels';
import { outbound } from './outbound';
import { runs } from './runs';
import { views } from './views';

export class Initial1798761600000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const statements of [funnels, runs, views, outbound, files, access]) await runner.query(statements);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('The first migration cannot be undone; drop the database instead.'));
  }
}
