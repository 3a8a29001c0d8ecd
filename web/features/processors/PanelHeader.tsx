import { CloseButton, Group, Stack, Text, Title } from '@mantine/core';
import { useEffect, useRef, type ReactNode } from 'react';
import { KindIcon } from './KindIcon';
import type { Kind } from './kinds';

interface PanelHeaderProps {
  title: string;
  kind: Kind;
  onClose: () => void;
  children?: ReactNode;
}

export function PanelHeader({ title, kind, onClose, children }: PanelHeaderProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  // Keyboard users go on in the panel that they have opened.
  useEffect(() => heading.current?.focus(), []);
  return (
    <Stack gap={6} px="md" py="sm" style={{ borderBottom: '1px solid var(--mantine-color-default-border)' }}>
      <Group gap="xs" wrap="nowrap">
        <KindIcon kind={kind.name} />
        <Title
          ref={heading}
          tabIndex={-1}
          order={2}
          size="h5"
          flex={1}
          lineClamp={1}
          style={{ outline: 'none', overflowWrap: 'anywhere' }}
        >
          {title}
        </Title>
        {children}
        <CloseButton onClick={onClose} />
      </Group>
      <Text size="xs" c="dimmed">
        <b>{kind.title}.</b> {kind.description}
      </Text>
    </Stack>
  );
}
