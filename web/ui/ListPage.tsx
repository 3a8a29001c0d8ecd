import { Container, Paper, Stack, Table, Text, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import { useMessages } from '@/lib/i18n';
import { commonMessages } from './messages';
import { PageHeader } from './PageHeader';

export function ListPage({
  title,
  intro,
  actions,
  children,
}: {
  title: string;
  intro?: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  return (
    <Container size="lg" py="lg">
      <Stack>
        <PageHeader title={title}>{actions}</PageHeader>
        {intro && (
          <Text size="sm" c="dimmed" maw={720}>
            {intro}
          </Text>
        )}
        {children}
      </Stack>
    </Container>
  );
}

/** Each row ends with one more cell than there are `headings`, for its actions. */
export function ListTable({ headings, children }: { headings: string[]; children: ReactNode }) {
  const t = useMessages(commonMessages);
  return (
    <Paper withBorder style={{ overflow: 'hidden' }}>
      <Table verticalSpacing="sm" horizontalSpacing="md" style={{ overflowWrap: 'anywhere' }}>
        <Table.Thead bg="var(--app-surface)">
          <Table.Tr fz="xs" c="dimmed" style={{ whiteSpace: 'nowrap' }}>
            {headings.map((heading) => (
              <Table.Th key={heading} py="xs" fw={600}>
                {heading}
              </Table.Th>
            ))}
            <Table.Th w={1}>
              <VisuallyHidden>{t('actions')}</VisuallyHidden>
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>{children}</Table.Tbody>
      </Table>
    </Paper>
  );
}
