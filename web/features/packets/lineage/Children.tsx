import { useQuery } from '@apollo/client/react';
import { ActionIcon, Anchor, Box, Group, Loader, Text } from '@mantine/core';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { useState } from 'react';
import { graphql } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { ErrorState } from '@/ui/states';
import { StatusBadge } from '@/ui/StatusBadge';
import { PacketLink, PacketLinkFragment, type LinkedPacket } from '../PacketLink';
import { labelOf } from '../values';
import { messages } from './messages';

const AT_A_TIME = 20;

const ChildrenQuery = graphql(
  `
    query Children($id: ID!, $first: Int!, $after: String) {
      packet(id: $id) {
        children(first: $first, after: $after) {
          nodes {
            ...PacketLink
          }
          offset
          totalCount
          pageInfo {
            hasNextPage
            endCursor
          }
        }
      }
    }
  `,
  [PacketLinkFragment],
);

function Child({ packet }: { packet: LinkedPacket }) {
  const t = useMessages(messages);
  const [open, setOpen] = useState(false);
  return (
    <div role="group" aria-label={packet.processor.name}>
      <Group gap={6} wrap="nowrap" h={28}>
        {/* Only a packet that some consumer took can have children. */}
        {packet.status === 'PROCESSED' || packet.status === 'ERROR' ? (
          <ActionIcon
            size={24}
            variant="subtle"
            color="gray"
            aria-expanded={open}
            aria-label={t('expand', { label: labelOf(packet) })}
            onClick={() => setOpen(!open)}
          >
            {open ? <IconChevronDown size={14} /> : <IconChevronRight size={14} />}
          </ActionIcon>
        ) : (
          <Box w={24} flex="none" />
        )}
        <PacketLink packet={packet} truncate flex={1} c="inherit">
          <Text span inherit c="dimmed">
            {packet.processor.name}
          </Text>{' '}
          {labelOf(packet)}
        </PacketLink>
        <StatusBadge status={packet.status} size="sm" />
      </Group>
      {open && (
        <Box ml={11} pl={2} style={{ borderLeft: '1px solid var(--mantine-color-default-border)' }}>
          <Children id={packet.id} />
        </Box>
      )}
    </div>
  );
}

/** A packet's children from `after` on. Each can be opened in turn. */
export function Children({ id, after }: { id: string; after?: string | null }) {
  const t = useMessages(messages);
  const [more, setMore] = useState(false);
  const { data, error, refetch } = useQuery(ChildrenQuery, {
    variables: { id, first: AT_A_TIME, after },
    fetchPolicy: 'no-cache',
  });
  if (error) return <ErrorState error={error} onRetry={() => refetch()} />;
  if (!data) return <Loader size={14} m={7} display="block" />;
  const children = data.packet?.children;
  if (!children?.totalCount) {
    return (
      <Text fz={13} c="dimmed" pl={6}>
        {t('noChildren')}
      </Text>
    );
  }
  const { nodes, pageInfo, offset, totalCount } = children;
  return (
    <>
      {nodes.map((packet) => (
        <Child key={packet.id} packet={packet} />
      ))}
      {more && <Children id={id} after={pageInfo.endCursor} />}
      {!more && pageInfo.hasNextPage && (
        <Anchor component="button" type="button" fz={13} ml={30} onClick={() => setMore(true)}>
          {t('more', { count: totalCount - offset - nodes.length })}
        </Anchor>
      )}
    </>
  );
}
