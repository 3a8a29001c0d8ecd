import { useQuery } from '@apollo/client/react';
import { useMemo } from 'react';
import { graphql } from '@/lib/graphql';
import { useLocale, type Locale } from '@/lib/i18n';
import type { Schema } from './form/schema';

const KindsQuery = graphql(`
  query Kinds {
    processorKinds {
      name
      type
      wording
      settingsSchema
      defaultBaseUrl
    }
  }
`);

export interface Kind {
  name: string;
  type: 'input' | 'local' | 'call';
  title: string;
  description: string;
  schema: Schema;
  defaultBaseUrl: string | null;
}

/** The processor kinds by name, worded in the user's language. Empty until they have loaded. */
export function useKinds(): Map<string, Kind> {
  const locale = useLocale();
  const { data } = useQuery(KindsQuery);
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
