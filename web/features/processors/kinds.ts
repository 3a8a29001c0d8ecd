import { useQuery } from '@apollo/client/react';
import { useMemo } from 'react';
import { useLocale, type Locale } from '@/lib/i18n';
import { SessionQuery } from '@/lib/session';
import type { Schema } from './form/schema';

export interface Kind {
  name: string;
  type: 'input' | 'local' | 'call';
  title: string;
  description: string;
  schema: Schema;
  defaultBaseUrl: string | null;
}

/** The processor kinds by name, worded in the user's language. */
export function useKinds(): Map<string, Kind> {
  const locale = useLocale();
  const { data } = useQuery(SessionQuery);
  return useMemo(() => {
    const kinds = (data?.processorKinds ?? []).map(({ name, type, wording, settingsSchema, defaultBaseUrl }) => ({
      name,
      type: type as Kind['type'],
      ...(wording as Record<Locale, Pick<Kind, 'title' | 'description'>>)[locale],
      schema: settingsSchema as Schema,
      defaultBaseUrl,
    }));
    return new Map(kinds.map((kind) => [kind.name, kind]));
  }, [data, locale]);
}
