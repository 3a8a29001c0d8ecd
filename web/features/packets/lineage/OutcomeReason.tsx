import { Code, Text } from '@mantine/core';
import { graphql, type FragmentOf } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { useServerText } from '@/ui/server-text';
import { PacketLink, PacketLinkFragment } from '../PacketLink';
import { isAbsent, startOf } from '../values';
import { messages } from './messages';

export const OutcomeFragment = graphql(
  `
    fragment Outcome on Outcome {
      processor {
        id
        name
      }
      status
      reason
      skipped
      failedConditions {
        condition
        values {
          reference
          value
        }
      }
      duplicateOf {
        ...PacketLink
      }
    }
  `,
  [PacketLinkFragment],
);

export type Outcome = FragmentOf<typeof OutcomeFragment>;

/** Why a consumer did not simply process a packet. */
export function OutcomeReason({ outcome: { reason, skipped, failedConditions, duplicateOf } }: { outcome: Outcome }) {
  const t = useMessages(messages);
  const serverText = useServerText();
  if (failedConditions.length > 0) {
    return failedConditions.map(({ condition, values }, index) => (
      <div key={index} style={{ overflowWrap: 'anywhere' }}>
        <Code>{condition}</Code>
        {values.map(({ reference, value }) => (
          <Text key={reference} fz={13} c="dimmed" pl={5}>
            {reference} {isAbsent(value) ? t('absent') : `= ${startOf(JSON.stringify(value), 200)}`}
          </Text>
        ))}
      </div>
    ));
  }
  if (!reason) return null;
  return (
    <Text fz={13} style={{ overflowWrap: 'anywhere', whiteSpace: 'pre-wrap' }}>
      {duplicateOf && (
        <>
          {t('duplicateOf')} <PacketLink packet={duplicateOf} underline="always" />
        </>
      )}
      {!duplicateOf && (skipped ? t('skipped') : serverText(reason))}
    </Text>
  );
}
