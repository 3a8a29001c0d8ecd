import { useQuery } from '@apollo/client/react';
import { Button, TextInput } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { IconFilter, IconPlus, IconSearch } from '@tabler/icons-react';
import { useState } from 'react';
import { graphql } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { useRefetchOnReconnect } from '@/lib/live';
import { useViewer } from '@/lib/viewer';
import { ListPage, ListTable } from '@/ui/ListPage';
import { commonMessages } from '@/ui/messages';
import { EmptyState, MissingState } from '@/ui/states';
import { FunnelRow, FunnelRowFragment } from './FunnelRow';
import { messages } from './messages';
import { NewFunnelDialog } from './NewFunnelDialog';

const FunnelsQuery = graphql(
  `
    query Funnels {
      funnels {
        ...FunnelRow
      }
    }
  `,
  [FunnelRowFragment],
);

export function FunnelListPage() {
  const t = useMessages(messages);
  const common = useMessages(commonMessages);
  const { canEdit } = useViewer();
  const { data, loading, error, refetch } = useQuery(FunnelsQuery, {
    fetchPolicy: 'cache-and-network',
    nextFetchPolicy: 'cache-first',
  });
  const [creating, setCreating] = useState(false);
  const [search, setSearch] = useState('');
  useRefetchOnReconnect(refetch);
  // Each row follows its own funnel. One that was made elsewhere joins when the user comes back from there.
  useWindowEvent('focus', () => void refetch().catch(() => undefined));
  if (!data) return <MissingState error={error} onRetry={() => refetch()} />;

  const { funnels } = data;
  const found = funnels.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
  const newButton = canEdit && (
    <Button leftSection={<IconPlus size={16} />} onClick={() => setCreating(true)}>
      {t('newFunnel')}
    </Button>
  );
  const actions = (
    <>
      <TextInput
        aria-label={t('find')}
        placeholder={t('find')}
        leftSection={<IconSearch size={16} />}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      {newButton}
    </>
  );

  return (
    <ListPage title={common('funnels')} actions={funnels.length > 0 && actions}>
      {funnels.length === 0 ? (
        <EmptyState icon={<IconFilter />} title={t('noFunnels')} hint={t('noFunnelsHint')}>
          {newButton}
        </EmptyState>
      ) : found.length === 0 ? (
        <EmptyState icon={<IconSearch />} title={t('noneFound')} />
      ) : (
        <ListTable headings={[t('name'), t('processors'), t('packets'), t('lastRun')]}>
          {found.map((funnel) => (
            <FunnelRow key={funnel.id} funnel={funnel} listLoading={loading} />
          ))}
        </ListTable>
      )}
      {creating && <NewFunnelDialog funnels={funnels} onClose={() => setCreating(false)} />}
    </ListPage>
  );
}
