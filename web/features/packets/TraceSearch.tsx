import { useQuery } from '@apollo/client/react';
import { Badge, Group, Modal, Paper, Stack, Text, TextInput, type TextInputProps } from '@mantine/core';
import { IconChevronRight, IconRoute } from '@tabler/icons-react';
import { useSearchParams } from 'next/navigation';
import { Fragment, useState } from 'react';
import { graphql, type ResultOf } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { changeParams } from '@/lib/params';
import { EmptyState, ErrorState, LoadingState } from '@/ui/states';
import { useReturnFocus } from '@/ui/use-return-focus';
import { messages } from './lineage/messages';
import { OutcomeFragment, OutcomeReason } from './lineage/OutcomeReason';
import { PacketLink, PacketLinkFragment } from './PacketLink';
import { labelOf } from './values';

const SHOWN_TRACES = 20;
const END_COLORS = {
  ARRIVED: 'green',
  WAITING: 'blue',
  FILTERED: 'gray',
  ERROR: 'red',
  NO_OUTPUT: 'gray',
  DELETED: 'orange',
};

const TraceQuery = graphql(
  `
    query Trace($funnelId: ID!, $text: String!, $first: Int!) {
      trace(funnelId: $funnelId, text: $text, first: $first) {
        end
        stoppedAt {
          id
          name
        }
        path {
          ...PacketLink
          outcomes {
            ...Outcome
          }
        }
      }
    }
  `,
  [PacketLinkFragment, OutcomeFragment],
);

function TraceCard({ trace: { end, stoppedAt, path } }: { trace: ResultOf<typeof TraceQuery>['trace'][number] }) {
  const t = useMessages(messages);
  const last = path.at(-1);
  const outcome = last?.outcomes.find(({ processor }) => processor.id === stoppedAt?.id);
  return (
    <Paper component="article" withBorder p="sm">
      <Stack gap={6}>
        <Group justify="space-between" wrap="nowrap">
          {last ? <PacketLink packet={last} fz="sm" fw={600} truncate /> : <span />}
          <Badge color={END_COLORS[end]}>{t(end, { name: stoppedAt?.name ?? '' })}</Badge>
        </Group>
        <Group gap={4}>
          {path.map((packet, index) => (
            <Fragment key={packet.id}>
              {index > 0 && <IconChevronRight size={12} aria-hidden />}
              <PacketLink packet={packet} c="dimmed" truncate maw={280}>
                {packet.processor.name}
                {index === 0 && packet !== last && `: ${labelOf(packet)}`}
              </PacketLink>
            </Fragment>
          ))}
          {stoppedAt && (
            <>
              <IconChevronRight size={12} aria-hidden />
              <Text fz={13} fw={600}>
                {stoppedAt.name}
              </Text>
            </>
          )}
        </Group>
        {outcome ? <OutcomeReason outcome={outcome} /> : end === 'NO_OUTPUT' && <Text fz={13}>{t('notMatched')}</Text>}
      </Stack>
    </Paper>
  );
}

function Traces({ funnelId, text }: { funnelId: string; text: string }) {
  const t = useMessages(messages);
  const { data, error, refetch } = useQuery(TraceQuery, {
    variables: { funnelId, text, first: SHOWN_TRACES },
    fetchPolicy: 'no-cache',
  });
  if (error) return <ErrorState error={error} onRetry={() => refetch()} />;
  if (!data) return <LoadingState />;
  if (data.trace.length === 0)
    return <EmptyState icon={<IconRoute />} title={t('traceNone', { text })} hint={t('traceNoneHint')} />;
  return (
    <Stack gap="xs">
      {data.trace.map((trace, index) => (
        <TraceCard key={index} trace={trace} />
      ))}
      {data.trace.length >= SHOWN_TRACES && (
        <Text size="sm" c="dimmed">
          {t('traceMore', { count: SHOWN_TRACES })}
        </Text>
      )}
    </Stack>
  );
}

function TraceForm({ text, onAsk, ...input }: { text: string; onAsk: (text: string) => void } & TextInputProps) {
  const t = useMessages(messages);
  const [typed, setTyped] = useState(text);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (typed.trim()) onAsk(typed.trim());
      }}
    >
      <TextInput
        type="search"
        aria-label={t('trace')}
        placeholder={t('tracePlaceholder')}
        leftSection={<IconRoute size={16} />}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        {...input}
      />
    </form>
  );
}

function TraceDialog({ funnelId, text, onAsk }: { funnelId: string; text: string; onAsk: (text: string) => void }) {
  const t = useMessages(messages);
  useReturnFocus();
  return (
    <Modal opened size={760} title={t('trace')} onClose={() => onAsk('')}>
      <Stack gap="sm">
        <TraceForm text={text} onAsk={onAsk} data-autofocus />
        <Traces key={text} funnelId={funnelId} text={text} />
      </Stack>
    </Modal>
  );
}

/**
 * "Where did it go?": follows each record that holds a text to the step where it stopped. The text is in the URL, so
 * that Back from one of the packets returns to the answer.
 */
export function TraceSearch({ funnelId }: { funnelId: string }) {
  const params = useSearchParams();
  const text = params.get('trace');
  const ask = (trace: string) => history.replaceState(null, '', `?${changeParams(params, { trace })}`);
  return (
    <>
      <TraceForm text="" onAsk={ask} w={280} />
      {text && <TraceDialog funnelId={funnelId} text={text} onAsk={ask} />}
    </>
  );
}
