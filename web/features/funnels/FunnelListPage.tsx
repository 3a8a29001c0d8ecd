import { useQuery } from '@apollo/client/react';
import { Anchor, Button, Group, Table, Text, TextInput } from '@mantine/core';
import { IconFilter, IconPlus, IconSearch } from '@tabler/icons-react';
import Link from 'next/link';
import { useState } from 'react';
import { KindIcon } from '@/features/processors/KindIcon';
import { isWorking, sumOf } from '@/features/runs/progress';
import { RunStatusBadge } from '@/features/runs/RunStatus';
import { useFormats } from '@/lib/formats';
import { graphql, type FragmentOf } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { useLive, useRefetchOnReconnect } from '@/lib/live';
import { routes } from '@/lib/routes';
import { useViewer } from '@/lib/viewer';
import { ListPage, ListTable } from '@/ui/ListPage';
import { commonMessages } from '@/ui/messages';
import { EmptyState, MissingState } from '@/ui/states';
import { AutomationMarks } from './AutomationMarks';
import { FunnelMenu } from './FunnelMenu';
import { messages } from './messages';
import { NewFunnelDialog } from './NewFunnelDialog';

const SHOWN_KINDS = 10;

const FunnelRowFragment = graphql(`
  fragment FunnelRow on Funnel {
    id
    name
    version
    nextTickAt
    autoRun {
      __typename
    }
    processors {
      id
      name
      kind
      counts {
        total
      }
    }
    latest: runs(first: 1) {
      totalCount
      nodes {
        id
        status
        createdAt
      }
    }
  }
`);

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

const RowUpdates = graphql(
  `
    subscription FunnelRowUpdates($id: ID!) {
      funnelUpdated(id: $id) {
        ...FunnelRow
      }
    }
  `,
  [FunnelRowFragment],
);

function FunnelRow({ funnel, onDeleted }: { funnel: FragmentOf<typeof FunnelRowFragment>; onDeleted: () => void }) {
  const t = useMessages(messages);
  const formats = useFormats();
  const { id, name, processors } = funnel;
  const [run] = funnel.latest.nodes;
  const mayChange = (run && isWorking(run)) || funnel.nextTickAt || funnel.autoRun;
  useLive(RowUpdates, { key: mayChange ? id : null, variables: () => ({ id }) });
  return (
    <Table.Tr>
      <Table.Td>
        <Group gap="xs">
          <Anchor component={Link} href={routes.funnel(id)} size="sm" fw={600}>
            {name}
          </Anchor>
          <AutomationMarks funnel={funnel} />
        </Group>
      </Table.Td>
      <Table.Td>
        <Group
          gap={3}
          wrap="nowrap"
          role="img"
          aria-label={String(processors.length)}
          title={processors.map((processor) => processor.name).join(', ')}
        >
          {processors.slice(0, SHOWN_KINDS).map((processor) => (
            <KindIcon key={processor.id} kind={processor.kind} size={22} />
          ))}
          {processors.length > SHOWN_KINDS && (
            <Text size="xs" c="dimmed">
              +{processors.length - SHOWN_KINDS}
            </Text>
          )}
        </Group>
      </Table.Td>
      <Table.Td style={{ whiteSpace: 'nowrap' }}>
        {formats.count(sumOf(processors, ({ counts }) => counts.total))}
      </Table.Td>
      <Table.Td c="dimmed">
        <Group gap="xs" w="max-content">
          {run && <RunStatusBadge status={run.status} />}
          {run ? formats.moment(run.createdAt) : t('neverRun')}
        </Group>
      </Table.Td>
      <Table.Td>
        <FunnelMenu funnel={funnel} onDeleted={onDeleted} />
      </Table.Td>
    </Table.Tr>
  );
}

export function FunnelListPage() {
  const t = useMessages(messages);
  const common = useMessages(commonMessages);
  const { canEdit } = useViewer();
  const { data, error, refetch } = useQuery(FunnelsQuery, {
    fetchPolicy: 'cache-and-network',
    nextFetchPolicy: 'cache-first',
  });
  const [creating, setCreating] = useState(false);
  const [search, setSearch] = useState('');
  useRefetchOnReconnect(refetch);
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
            <FunnelRow key={funnel.id} funnel={funnel} onDeleted={() => refetch()} />
          ))}
        </ListTable>
      )}
      {creating && <NewFunnelDialog funnels={funnels} onClose={() => setCreating(false)} />}
    </ListPage>
  );
}
