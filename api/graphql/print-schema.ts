import { lexicographicSortSchema, printSchema } from 'graphql';
import { createSchema } from './schema';

/** What schema.graphql should hold. Sorted, so that the order of imports does not change it. */
export function schemaFileText(): string {
  return `# Written by \`npm run schema\` from api/graphql.\n\n${printSchema(lexicographicSortSchema(createSchema()))}\n`;
}
