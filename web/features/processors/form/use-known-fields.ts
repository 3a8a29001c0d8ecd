import { skipToken, useQuery } from '@apollo/client/react';
import { FieldsQuery } from '@/features/editor/fields-query';
import { useFormScope } from './field';

/** The settings that name a field without braces, and whose field it is. A `*` stands for any key. */
const OWNERS: Record<string, 'sources' | 'table'> = {
  'validate fields': 'sources',
  'lookup match': 'table',
  'lookup fields.*': 'table',
};

/** The fields to suggest in the setting at `path` (for a record: as its keys), or undefined if it names none. */
export function useKnownFields([, setting, key]: string[]): string[] | undefined {
  const { funnel, kind, sourceIds, tableId } = useFormScope();
  const owner = OWNERS[`${kind.name} ${setting}${key === undefined ? '' : '.*'}`];
  const ids = owner && { sources: sourceIds, table: tableId ? [tableId] : [] }[owner];
  // Each row of a record asks the same.
  const context = { queryDeduplication: true };
  const { data } = useQuery(
    FieldsQuery,
    ids?.length ? { variables: { funnelId: funnel.id, sourceIds: ids }, fetchPolicy: 'no-cache', context } : skipToken,
  );
  // A processor's own fields come a second time under its name.
  const repeats = funnel.processors.filter(({ id }) => ids?.includes(id)).map(({ name }) => `${name}.`);
  return owner && (data?.availableFields ?? []).filter((field) => !repeats.some((start) => field.startsWith(start)));
}
