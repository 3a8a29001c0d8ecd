import { useApolloClient } from '@apollo/client/react';
import { Code, Group, Paper, Radio, SimpleGrid, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useState, type ReactNode } from 'react';
import { ImpactSummary } from '@/features/deletion/ImpactSummary';
import { ImpactFragment } from '@/features/deletion/operations';
import { useConfirmation } from '@/features/deletion/use-confirmation';
import { PacketLinkFragment, type LinkedPacket } from '@/features/packets/PacketLink';
import { labelOf } from '@/features/packets/values';
import { useFormats } from '@/lib/formats';
import { graphql } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { UserErrorFragment } from '@/lib/use-action';
import { useRequest } from '@/lib/use-request';
import { FormDialog } from '@/ui/FormDialog';
import { ErrorState, LoadingState } from '@/ui/states';
import { messages } from './messages';

const WhatIfQuery = graphql(
  `
    query WhatIf($processorId: ID!, $filter: String) {
      filterWhatIf(processorId: $processorId, filter: $filter) {
        nowPassing
        nowFailing
        nowPassingSamples {
          ...PacketLink
        }
        nowFailingSamples {
          ...PacketLink
        }
        impact {
          ...Impact
        }
        likelyCost
      }
    }
  `,
  [PacketLinkFragment, ImpactFragment],
);

const ApplyFilter = graphql(
  `
    mutation ApplyFilter($processorId: ID!, $filter: String, $confirmation: String, $version: Int) {
      result: applyFilter(processorId: $processorId, filter: $filter, confirmation: $confirmation, version: $version) {
        processor {
          id
          filter
          funnel {
            id
            version
          }
        }
        userErrors {
          ...Refusal
        }
      }
    }
  `,
  [UserErrorFragment],
);

function Difference({
  title,
  color,
  samples,
  children,
}: {
  title: string;
  color: string;
  samples: LinkedPacket[];
  children?: ReactNode;
}) {
  return (
    <Paper withBorder p="sm">
      <Text size="sm" fw={600} c={samples.length > 0 ? color : 'dimmed'} mb={4}>
        {title}
      </Text>
      {samples.map((packet) => (
        <Text key={packet.id} fz={13} truncate>
          {labelOf(packet)}
        </Text>
      ))}
      <Text fz={13} c="dimmed" mt={4}>
        {children}
      </Text>
    </Paper>
  );
}

interface WhatIfDialogProps {
  processorId: string;
  filter: string | null;
  /** The funnel's version that the filter was edited on. */
  version?: number;
  onClose: () => void;
  onApplied?: (funnelVersion: number) => void;
}

/** Shows what a changed filter does to packets that were already judged, and saves it. */
export function WhatIfDialog({ processorId, filter, version, onClose, onApplied }: WhatIfDialogProps) {
  const t = useMessages(messages);
  const format = useFormats();
  const client = useApolloClient();
  const [outputs, setOutputs] = useState('delete');
  const {
    data: whatIf,
    error,
    reload,
  } = useRequest(`${processorId} ${filter}`, async () => {
    const { data } = await client.query({
      query: WhatIfQuery,
      variables: { processorId, filter },
      fetchPolicy: 'no-cache',
    });
    return data?.filterWhatIf;
  });
  const { send, busy, errors } = useConfirmation(reload);
  const count = outputs === 'delete' ? (whatIf?.impact.total ?? 0) : 0;

  async function submit() {
    const confirmation = outputs === 'delete' ? whatIf?.impact.confirmation : null;
    const saved = await send(
      client.mutate({ mutation: ApplyFilter, variables: { processorId, filter, confirmation, version } }),
    );
    if (!saved?.processor) return;
    notifications.show({ message: t('applied') });
    onApplied?.(saved.processor.funnel.version);
    onClose();
  }

  return (
    <FormDialog
      title={t('whatIf')}
      submitLabel={count > 0 ? t('applyAndDelete', { count }) : t('apply')}
      onSubmit={submit}
      onClose={onClose}
      busy={busy}
      disabled={!whatIf}
      danger={count > 0}
      errors={errors}
      size={760}
    >
      {filter && (
        <Code block style={{ whiteSpace: 'pre-wrap' }}>
          {filter}
        </Code>
      )}
      {!whatIf && (error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />)}
      {whatIf && (
        <SimpleGrid cols={2} spacing="sm">
          <Difference
            title={t('nowPassing', { count: whatIf.nowPassing })}
            color="green"
            samples={whatIf.nowPassingSamples}
          >
            {whatIf.nowPassing > 0 &&
              t('likelyCost', { cost: whatIf.likelyCost === null ? t('unknown') : format.cost(whatIf.likelyCost) })}
          </Difference>
          <Difference
            title={t('nowFailing', { count: whatIf.nowFailing })}
            color="red"
            samples={whatIf.nowFailingSamples}
          />
        </SimpleGrid>
      )}
      {whatIf && whatIf.impact.total > 0 && (
        <>
          <Radio.Group label={t('outputs')} value={outputs} onChange={setOutputs}>
            <Group mt={6}>
              <Radio value="delete" label={t('deleteOutputs')} />
              <Radio value="keep" label={t('keepOutputs')} />
            </Group>
          </Radio.Group>
          {outputs === 'delete' && <ImpactSummary impact={whatIf.impact} />}
        </>
      )}
    </FormDialog>
  );
}
