import { useApolloClient } from '@apollo/client/react';
import { Anchor, Group, Table, Text } from '@mantine/core';
import { useInViewport } from '@mantine/hooks';
import Link from 'next/link';
import { KindIcon } from '@/features/processors/KindIcon';
import { sumOf } from '@/features/runs/progress';
import { RunStatusBadge } from '@/features/runs/RunStatus';
import { errorCode } from '@/lib/errors';
import { useFormats } from '@/lib/formats';
import { graphql, type FragmentOf } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { useLive } from '@/lib/live';
import { routes } from '@/lib/routes';
import { AutomationMarks } from './AutomationMarks';
import { FunnelMenu } from './FunnelMenu';
import { messages } from './messages';

const SHOWN_KINDS = 10;

export const FunnelRowFragment = graphql(`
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

interface FunnelRowProps {
  funnel: FragmentOf<typeof FunnelRowFragment>;
  /** The row waits for the list's answer, which could otherwise overwrite a newer message. */
  listLoading: boolean;
}

export function FunnelRow({ funnel, listLoading }: FunnelRowProps) {
  const t = useMessages(messages);
  const formats = useFormats();
  const { id, name, processors } = funnel;
  const [run] = funnel.latest.nodes;
  const { cache } = useApolloClient();
  const forget = () => cache.evict({ id: cache.identify({ __typename: 'Funnel', id }) });
  // A socket holds only so many subscriptions.
  const { ref, inViewport } = useInViewport<HTMLTableRowElement>();
  useLive(RowUpdates, {
    key: inViewport && !listLoading ? id : null,
    variables: () => ({ id }),
    onEnd: (error) => errorCode(error) === 'NOT_FOUND' && forget(),
  });
  return (
    <Table.Tr ref={ref}>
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
        <FunnelMenu funnel={funnel} onDeleted={forget} />
      </Table.Td>
    </Table.Tr>
  );
}
