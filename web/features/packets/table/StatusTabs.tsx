import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import type { Processor } from '@/features/funnels/live-funnel';
import { statusColors } from '@/ui/StatusBadge';
import classes from '../DataPage.module.css';
import { messages } from '../messages';
import type { ChangeView } from '../use-view';
import { countOf, STATUSES, type Status } from '../view';

export function StatusTabs({
  counts,
  chosen,
  change,
}: {
  counts: Processor['counts'];
  chosen: Status | null;
  change: ChangeView;
}) {
  const t = useMessages(messages);
  const format = useFormats();
  return (
    <div className={classes.tabs} role="group" aria-label={t('byStatus')}>
      {[null, ...STATUSES].map((status) => (
        <button
          key={status}
          type="button"
          className={classes.tab}
          title={t(`${status ?? 'ALL'}_HINT`)}
          aria-pressed={status === chosen}
          onClick={() => change({ status, errorCause: null })}
        >
          {status && <i style={{ background: `var(--mantine-color-${statusColors[status]}-6)` }} />}
          {t(status ?? 'ALL')} <span>{format.count(countOf(counts, status))}</span>
        </button>
      ))}
    </div>
  );
}
