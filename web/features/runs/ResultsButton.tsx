import { Button, type ButtonProps } from '@mantine/core';
import { IconTable } from '@tabler/icons-react';
import Link from 'next/link';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { messages } from './messages';

export function ResultsButton({ processorId, ...button }: { processorId: string } & ButtonProps) {
  const t = useMessages(messages);
  return (
    <Button component={Link} href={routes.data(processorId)} leftSection={<IconTable size={16} />} {...button}>
      {t('openResults')}
    </Button>
  );
}
