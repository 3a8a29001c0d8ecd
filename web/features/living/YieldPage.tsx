import { useQuery } from '@apollo/client/react';
import { Button, Container, Group, Menu, Paper, Select, SimpleGrid, Stack, Text } from '@mantine/core';
import { IconChartBar, IconDownload, IconRefresh } from '@tabler/icons-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import { download, FORMAT_NAMES, FORMATS } from '@/features/files/download';
import { messages as fileMessages } from '@/features/files/messages';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { changeParams } from '@/lib/params';
import { routes } from '@/lib/routes';
import { PageHeader } from '@/ui/PageHeader';
import { EmptyState, ErrorState, LoadingState, MissingState } from '@/ui/states';
import { messages } from './messages';
import { YieldFunnelQuery, YieldQuery, type YieldReport } from './yield-query';
import { YieldChart } from './YieldChart';
import { YieldTable } from './YieldTable';

const SHOWN_ORIGINS = 200;
const LISTED_FIELDS = 100;

function Totals({ total: { leads, calls, cost, costPerLead } }: YieldReport) {
  const t = useMessages(messages);
  const format = useFormats();
  const figures = [
    [t('leads'), format.count(leads)],
    [t('calls'), format.count(calls)],
    [t('cost'), format.cost(cost)],
    [t('costPerLead'), costPerLead === null ? '—' : format.cost(costPerLead)],
  ];
  return (
    <SimpleGrid component="dl" cols={figures.length} m={0}>
      {figures.map(([name, figure]) => (
        <Paper key={name} withBorder px="md" py="xs">
          <Text component="dt" size="xs" c="dimmed">
            {name}
          </Text>
          <Text component="dd" fz={22} fw={650}>
            {figure}
          </Text>
        </Paper>
      ))}
    </SimpleGrid>
  );
}

function Report({ funnelId, report }: { funnelId: string; report: YieldReport }) {
  const t = useMessages(messages);
  if (report.rows.length === 0) {
    return (
      <EmptyState icon={<IconChartBar />} title={t('empty')} hint={t('emptyHint')}>
        <Button component={Link} href={routes.funnel(funnelId)} variant="default">
          {t('toFunnel')}
        </Button>
      </EmptyState>
    );
  }
  return (
    <>
      <Totals {...report} />
      <YieldChart rows={report.rows} />
      {report.originCount > report.rows.length && (
        <Text size="sm" c="dimmed">
          {t('shown', { shown: report.rows.length, count: report.originCount })}
        </Text>
      )}
      <YieldTable report={report} />
    </>
  );
}

function ExportMenu({ funnelId, by }: { funnelId: string; by: string | null }) {
  const t = useMessages(fileMessages);
  return (
    <Menu>
      <Menu.Target>
        <Button variant="default" leftSection={<IconDownload size={16} />}>
          {t('export')}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {FORMAT_NAMES.map((name) => (
          <Menu.Item key={name} onClick={() => download(`/api/funnels/${funnelId}/yield`, { ...FORMATS[name], by })}>
            {t(name)}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function YieldPage() {
  const t = useMessages(messages);
  const params = useSearchParams();
  const [funnelId, by] = [params.get('funnel') ?? '', params.get('by')];
  const about = useQuery(YieldFunnelQuery, { variables: { id: funnelId }, fetchPolicy: 'no-cache' });
  const { data, loading, error, refetch } = useQuery(YieldQuery, {
    variables: { funnelId, by, first: SHOWN_ORIGINS },
    fetchPolicy: 'no-cache',
  });
  const funnel = about.data?.funnel;
  if (!funnel) return <MissingState found={funnel} error={about.error} onRetry={about.refetch} />;

  const fields = funnel.processors.flatMap(({ name, columns }) => columns.map((column) => `${name}.${column.name}`));
  return (
    <Container size="xl" py="xs" pb="xl">
      <Stack>
        <PageHeader title={t('yield')} within={funnel}>
          {/* A failure shows as the query's own error. */}
          <Button
            variant="default"
            leftSection={<IconRefresh size={16} />}
            loading={loading && Boolean(data)}
            onClick={() => refetch().catch(() => undefined)}
          >
            {t('refresh')}
          </Button>
          <ExportMenu funnelId={funnelId} by={by} />
        </PageHeader>
        <Group align="end" justify="space-between" wrap="nowrap" gap="xl">
          <Select
            w={340}
            flex="none"
            label={t('by')}
            placeholder={t('byRoot')}
            searchable
            clearable
            clearButtonProps={{ 'aria-label': t('byRoot') }}
            limit={LISTED_FIELDS}
            data={[...new Set(by ? [...fields, by] : fields)]}
            value={by}
            onChange={(field) => history.pushState(null, '', `?${changeParams(params, { by: field })}`)}
          />
          <Text size="sm" c="dimmed" maw={620}>
            {t('yieldHint')}
          </Text>
        </Group>
        {error && <ErrorState error={error} onRetry={() => refetch()} />}
        {!error && (data ? <Report funnelId={funnelId} report={data.yieldReport} /> : <LoadingState />)}
      </Stack>
    </Container>
  );
}
