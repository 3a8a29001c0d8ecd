import { ActionIcon, Anchor, Badge, ColorSwatch, Group, Progress, Text, Tooltip, UnstyledButton } from '@mantine/core';
import { IconFilter, IconPlus, IconTable } from '@tabler/icons-react';
import { Handle, Position, type Node, type NodeProps } from '@xyflow/react';
import Link from 'next/link';
import type { Processor } from '@/features/funnels/live-funnel';
import { KindIcon } from '@/features/processors/KindIcon';
import { useKinds } from '@/features/processors/kinds';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { statusColors } from '@/ui/StatusBadge';
import classes from './canvas.module.css';
import { messages } from './messages';

const STATUSES = [
  ['processed', 'PROCESSED', 'processedShort'],
  ['filtered', 'FILTERED', 'filteredShort'],
  ['error', 'ERROR', 'error'],
  ['created', 'CREATED', 'created'],
] as const;

export type ProcessorFlowNode = Node<{
  processor: Processor;
  /** From 0 to 1, while a run is at work on it. */
  progress?: number;
  open: boolean;
  onOpen: () => void;
  /** Absent for a viewer. */
  onAddAfter?: () => void;
}>;

function Counts({ processor: { id, kind, counts } }: { processor: Processor }) {
  const t = useMessages(messages);
  const { shortCount } = useFormats();
  if (counts.total === 0)
    return (
      <Text size="xs" c="dimmed">
        {t(kind === 'input' ? 'emptyInput' : 'empty')}
      </Text>
    );
  const present = STATUSES.filter(([key]) => counts[key] > 0);
  const tight = present.length === STATUSES.length;
  return (
    <div className={classes.counts}>
      {present.map(([key, status, short]) => (
        <Link
          key={key}
          href={routes.data(id, { status })}
          prefetch={false}
          className={classes.count}
          title={t(`${key}Hint`)}
        >
          <ColorSwatch
            component="span"
            color={`var(--mantine-color-${statusColors[status]}-6)`}
            size={7}
            withShadow={false}
          />
          <span className={classes.word}>{t(tight ? short : key)}</span> <b>{shortCount(counts[key])}</b>
        </Link>
      ))}
    </div>
  );
}

export function ProcessorNode({
  data: { processor, progress, open, onOpen, onAddAfter },
}: NodeProps<ProcessorFlowNode>) {
  const t = useMessages(messages);
  const { count } = useFormats();
  const kind = useKinds().get(processor.kind);
  const { id, name, counts, filter } = processor;

  return (
    <div className={classes.node} role="group" aria-label={name} data-open={open || undefined}>
      <Handle
        id="in"
        type="target"
        position={Position.Top}
        isConnectable={Boolean(onAddAfter) && processor.kind !== 'input'}
        style={{ opacity: processor.kind === 'input' ? 0 : 1 }}
      />
      <Group gap={8} wrap="nowrap">
        <KindIcon kind={processor.kind} size={26} />
        <UnstyledButton
          className={classes.name}
          aria-label={t('settingsOf', { name })}
          title={filter ?? name}
          onClick={onOpen}
        >
          <span>{name}</span>
        </UnstyledButton>
        <span className={classes.kind}>{kind?.title}</span>
        {filter && processor.kind !== 'filter' && (
          <IconFilter size={14} color="var(--mantine-color-dimmed)" aria-hidden />
        )}
        {processor.isStale && <Badge color="yellow">{t('stale', { count: processor.staleCount })}</Badge>}
        <Anchor
          component={Link}
          href={routes.data(id)}
          prefetch={false}
          className={classes.total}
          aria-label={t('dataOf', { name, count: counts.total })}
        >
          <IconTable size={15} />
          {count(counts.total)}
        </Anchor>
      </Group>
      <Counts processor={processor} />
      {progress !== undefined && (
        <Progress
          className={classes.progress}
          size={4}
          value={100 * progress}
          transitionDuration={300}
          aria-label={t('progressOf', { name })}
        />
      )}
      {onAddAfter && (
        <Tooltip label={t('addAfter', { name })}>
          <ActionIcon
            className={classes.add}
            variant="default"
            size={24}
            radius="xl"
            aria-label={t('addAfter', { name })}
            onClick={onAddAfter}
          >
            <IconPlus size={14} />
          </ActionIcon>
        </Tooltip>
      )}
      <Handle id="out" type="source" position={Position.Bottom} isConnectable={Boolean(onAddAfter)} />
      <Handle id="table" type="target" position={Position.Right} isConnectable={false} className={classes.side} />
      <Handle id="asTable" type="source" position={Position.Left} isConnectable={false} className={classes.side} />
    </div>
  );
}
