import { Button, Group, Text } from '@mantine/core';
import { useKinds } from '@/features/processors/kinds';
import { useMessages } from '@/lib/i18n';
import { messages } from './messages';

/** `name` is what the example funnels call the connection. */
const SERVICES = [
  { title: 'DaData', name: 'dadata', kind: 'dadata-company' },
  { title: 'hh.ru', name: 'hh', kind: 'hh-search' },
  { title: 'OpenAI', name: 'ai', kind: 'ai' },
  { title: 'SearXNG', name: 'searxng', kind: 'web-search' },
];

/** Spares the user looking up a service's address. */
export function KnownServices({ onPick }: { onPick: (service: { name: string; baseUrl: string }) => void }) {
  const t = useMessages(messages);
  const kinds = useKinds();
  return (
    <Group gap={6}>
      <Text size="sm" c="dimmed" mr={4}>
        {t('knownServices')}
      </Text>
      {SERVICES.map(({ title, name, kind }) => (
        <Button
          key={name}
          variant="default"
          size="compact-sm"
          onClick={() => onPick({ name, baseUrl: kinds.get(kind)?.defaultBaseUrl ?? '' })}
        >
          {title}
        </Button>
      ))}
    </Group>
  );
}
