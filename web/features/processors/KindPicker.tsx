import { Modal, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useState } from 'react';
import { useMessages } from '@/lib/i18n';
import { ChoiceCard } from '@/ui/ChoiceCard';
import { useReturnFocus } from '@/ui/use-return-focus';
import { KindIcon } from './KindIcon';
import { useKinds, type Kind } from './kinds';
import { messages } from './messages';

interface KindPickerProps {
  /** The processor that the new one will read. */
  after?: string;
  onPick: (kind: Kind) => void;
  onClose: () => void;
}

export function KindPicker({ after, onPick, onClose }: KindPickerProps) {
  const t = useMessages(messages);
  const [search, setSearch] = useState('');
  const matches = (kind: Kind) =>
    [kind.name, kind.title, kind.description].join(' ').toLowerCase().includes(search.trim().toLowerCase());
  const kinds = [...useKinds().values()].filter(matches);
  useReturnFocus();

  return (
    <Modal opened size={940} title={after ? t('addAfter', { name: after }) : t('addProcessor')} onClose={onClose}>
      <Stack gap="sm">
        <TextInput
          data-autofocus
          aria-label={t('findKind')}
          placeholder={t('findKind')}
          leftSection={<IconSearch size={16} />}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || kinds.length !== 1) return;
            event.preventDefault();
            onPick(kinds[0]!);
          }}
        />
        {kinds.length === 0 && <Text c="dimmed">{t('noKinds')}</Text>}
        {(['local', 'call', 'input'] as const)
          .filter((type) => kinds.some((kind) => kind.type === type))
          .map((type) => (
            <Stack key={type} gap={6}>
              <Text size="xs" fw={600} c="dimmed">
                {t(type)}
              </Text>
              <SimpleGrid cols={3} spacing="xs">
                {kinds
                  .filter((kind) => kind.type === type)
                  .map((kind) => (
                    <ChoiceCard
                      key={kind.name}
                      icon={<KindIcon kind={kind.name} />}
                      title={kind.title}
                      description={kind.description}
                      onClick={() => onPick(kind)}
                    />
                  ))}
              </SimpleGrid>
            </Stack>
          ))}
      </Stack>
    </Modal>
  );
}
