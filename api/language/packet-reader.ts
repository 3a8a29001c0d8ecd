import type { Sql } from 'sql-template-tag';
import type { Scope } from './scope';

export declare class PacketReader {
  constructor(scope: Scope);
  filter(expression: string): Sql;
  value(reference: string): Sql;
  template(template: string): Sql;
  text(template: string): Sql;
  joins(): Sql;
}
