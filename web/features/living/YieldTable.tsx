import { Anchor, Paper, UnstyledButton } from '@mantine/core';
import Link from 'next/link';
import { useState } from 'react';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { messages } from './messages';
import classes from './yield.module.css';
import type { YieldReport, YieldRow } from './yield-query';

function Origin({ row: { origin, packet } }: { row: YieldRow }) {
  const t = useMessages(messages);
  const text = origin ?? t('noOrigin');
  if (!packet) return text;
  return (
    <Anchor component={Link} prefetch={false} href={routes.data(packet.processor.id, { packet: packet.id })} inherit>
      {text}
    </Anchor>
  );
}

export function YieldTable({ report: { processors, rows, total } }: { report: YieldReport }) {
  const t = useMessages(messages);
  const format = useFormats();
  const [order, setOrder] = useState<{ index: number; sign: number }>();
  const columns = [
    ...(['leads', 'calls'] as const).map((key) => ({
      name: t(key),
      read: (row: YieldRow) => row[key],
      show: format.count,
    })),
    ...(['cost', 'costPerLead'] as const).map((key) => ({
      name: t(key),
      read: (row: YieldRow) => row[key],
      show: format.cost,
    })),
    ...processors.map(({ name }, index) => ({
      name,
      read: (row: YieldRow) => row.reached[index] ?? 0,
      show: format.count,
    })),
  ];
  const firstStep = columns.length - processors.length;
  // An origin without a value comes last in either direction.
  const rankOf = (row: YieldRow) => {
    const value = order && columns[order.index]?.read(row);
    return order && typeof value === 'number' ? value * order.sign : Number.MAX_VALUE;
  };

  return (
    <Paper withBorder style={{ overflowX: 'auto' }}>
      <table className={classes.table}>
        <thead>
          <tr className={classes.groups}>
            <th scope="col" rowSpan={2} className={classes.origin}>
              {t('origin')}
            </th>
            <th scope="colgroup" colSpan={firstStep}>
              {t('result')}
            </th>
            <th scope="colgroup" colSpan={processors.length}>
              {t('reached')}
            </th>
          </tr>
          <tr>
            {columns.map(({ name }, index) => {
              const sign = order?.index === index ? order.sign : 0;
              return (
                <th
                  key={index}
                  scope="col"
                  data-divides={index === firstStep || undefined}
                  aria-sort={sign ? (sign > 0 ? 'ascending' : 'descending') : undefined}
                >
                  <UnstyledButton onClick={() => setOrder({ index, sign: -sign || -1 })}>
                    {name}
                    {sign !== 0 && <span aria-hidden>{sign > 0 ? ' ↑' : ' ↓'}</span>}
                  </UnstyledButton>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {[total, ...rows.toSorted((a, b) => rankOf(a) - rankOf(b))].map((row, place) => (
            <tr key={place}>
              <th scope="row" className={classes.origin} title={row.origin ?? undefined}>
                {row === total ? t('total') : <Origin row={row} />}
              </th>
              {columns.map(({ read, show }, index) => {
                const value = read(row);
                return (
                  <td key={index} data-none={!value || undefined} data-divides={index === firstStep || undefined}>
                    {value === null ? '—' : show(value)}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Paper>
  );
}
