import { Button, Container } from '@mantine/core';
import { IconFilterX, IconSearchOff, IconTable } from '@tabler/icons-react';
import { activeRunOf, type Funnel, type Processor } from '@/features/funnels/live-funnel';
import { errorCode } from '@/lib/errors';
import { useMessages } from '@/lib/i18n';
import { useViewer } from '@/lib/viewer';
import { EmptyState, ErrorState, LoadingState } from '@/ui/states';
import { messages } from '../messages';
import type { ChangeView } from '../use-view';
import { FIRST_PAGE, NO_NARROWING } from '../view';
import { DEFAULT_LAYOUT } from './column-layout';
import type { LivePage } from './use-live-page';

interface NoRowsProps {
  funnel: Funnel;
  processor: Processor;
  live: LivePage;
  change: ChangeView;
  onAddData: () => void;
}

/** Says why the table has no rows, and what to do next. */
export function NoRows({ funnel, processor, live, change, onAddData }: NoRowsProps) {
  const t = useMessages(messages);
  const { canEdit } = useViewer();
  const action = (label: string, onClick: () => void) => (
    <Button variant="default" onClick={onClick}>
      {label}
    </Button>
  );

  if (errorCode(live.error) === 'INVALID_FILTER')
    return <EmptyState icon={<IconFilterX />} title={t('badFilter')} hint={t('badFilterHint')} />;
  if (live.error) {
    return (
      <Container size="sm" p="xl">
        <ErrorState error={live.error} onRetry={live.reload} />
        {errorCode(live.error) !== 'NETWORK' && (
          <Button
            mt="sm"
            variant="default"
            onClick={() => change({ ...NO_NARROWING, ...FIRST_PAGE, ...DEFAULT_LAYOUT, sort: null, dir: null })}
          >
            {t('resetView')}
          </Button>
        )}
      </Container>
    );
  }
  if (live.loading) return <LoadingState />;
  if (processor.counts.total === 0 && processor.kind === 'input') {
    return (
      <EmptyState icon={<IconTable />} title={t('noInput')} hint={t('noInputHint')}>
        {canEdit && action(t('addData'), onAddData)}
      </EmptyState>
    );
  }
  if (processor.counts.total === 0) {
    const state = activeRunOf(funnel, processor.id) ? 'running' : 'noOutput';
    return <EmptyState icon={<IconTable />} title={t(state)} hint={t(`${state}Hint`)} />;
  }
  if (live.filling && live.total) return <LoadingState />;
  if (live.total) {
    return (
      <EmptyState icon={<IconTable />} title={t('emptyPage')}>
        {action(t('first'), () => {
          change(FIRST_PAGE);
          live.reload();
        })}
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={<IconSearchOff />} title={t('noMatch')} hint={t('noMatchHint')}>
      {action(t('showEverything'), () => change(NO_NARROWING))}
    </EmptyState>
  );
}
