import { Group, Text, Timeline } from '@mantine/core';
import { useMessages } from '@/lib/i18n';
import classes from '../DataPage.module.css';
import { PacketLink, type LinkedPacket } from '../PacketLink';
import { Fields, Value } from '../Value';
import { fieldOf, fieldsOf, startOf, summaryOf, type Payload } from '../values';
import { messages } from './messages';

const FIELDS_PER_STEP = 5;

/** The fields that a step added to its parent's payload, or changed in it. */
function Difference({ packet, parent }: { packet: LinkedPacket; parent?: LinkedPacket }) {
  const t = useMessages(messages);
  const before = (name: string) => fieldOf((parent?.payload ?? {}) as Payload, name);
  const fields = fieldsOf(packet.payload, packet.processor.columns).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(before(name)),
  );
  if (fields.length === 0) {
    return (
      <Text fz={13} c="dimmed">
        {t('unchanged')}
      </Text>
    );
  }
  return (
    <Fields
      limit={FIELDS_PER_STEP}
      fields={fields.map(([name, value]) => [
        name,
        <>
          <Value value={value} />
          {before(name) !== undefined && (
            <Text inherit c="dimmed">
              {t('was')} <del>{startOf(summaryOf(before(name)), 200) || '—'}</del>
            </Text>
          )}
        </>,
      ])}
    />
  );
}

/** `chain` is root first and ends with the packet itself. */
export function Chain({ chain }: { chain: LinkedPacket[] }) {
  const t = useMessages(messages);
  return (
    <Timeline active={chain.length - 1} bulletSize={12} lineWidth={2} styles={{ item: { marginTop: 12 } }}>
      {chain.map((packet, index) => (
        <Timeline.Item key={packet.id} className={classes.step} role="group" aria-label={packet.processor.name}>
          <Group gap={6} mt={-4} mb={2}>
            <PacketLink packet={packet} fw={600}>
              {packet.processor.name}
            </PacketLink>
            {index === chain.length - 1 && (
              <Text fz={13} c="dimmed">
                {t('thisPacket')}
              </Text>
            )}
          </Group>
          <Difference packet={packet} parent={chain[index - 1]} />
        </Timeline.Item>
      ))}
    </Timeline>
  );
}
