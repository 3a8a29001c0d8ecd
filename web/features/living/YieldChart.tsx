import { Group, Paper, SegmentedControl, Text } from '@mantine/core';
import { useState } from 'react';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { messages } from './messages';
import classes from './yield.module.css';
import type { YieldRow } from './yield-query';

const MEASURES = ['leads', 'cost', 'costPerLead'] as const;
const BARS = 12;

/** The origins with the highest value of a measure, as bars. */
export function YieldChart({ rows }: { rows: YieldRow[] }) {
  const t = useMessages(messages);
  const format = useFormats();
  const [measure, setMeasure] = useState<(typeof MEASURES)[number]>('leads');
  const bars = rows.toSorted((a, b) => (b[measure] ?? -1) - (a[measure] ?? -1)).slice(0, BARS);
  const highest = bars[0]?.[measure] || 1;
  const show = measure === 'leads' ? format.count : format.cost;
  return (
    <Paper component="figure" withBorder p="md" m={0} aria-label={t('chart')}>
      <Group justify="space-between" mb="sm">
        <Text size="sm" fw={600}>
          {t(rows.length > BARS ? 'chartOfTop' : 'chartOf', { measure: t(measure), count: bars.length })}
        </Text>
        <SegmentedControl
          size="xs"
          aria-label={t('measure')}
          data={MEASURES.map((value) => ({ value, label: t(value) }))}
          value={measure}
          onChange={setMeasure}
        />
      </Group>
      <ul className={classes.bars}>
        {bars.map(({ origin, [measure]: value }, index) => (
          <li key={index}>
            <span title={origin ?? undefined}>{origin ?? t('noOrigin')}</span>
            <div>
              <i style={{ width: `calc((100% - 90px) * ${(value ?? 0) / highest})` }} />
              {value === null ? '—' : show(value)}
            </div>
          </li>
        ))}
      </ul>
    </Paper>
  );
}
