import { ActionIcon, Anchor, Badge, ColorSwatch, Group, Progress, Text, Tooltip, UnstyledButton } from '@mantine/core';
import { IconFilter, IconPlus, IconTable } from '@tabler/icons-react';
import { Handle, Position, type Node, type NodeProps } from '@xyflow/react';
import Link from 'next/link';
import type { Processor } from '@/features/funnels/live-funnel';
import { KindIcon } from '@/features/processors/KindIcon';
import { useKinds } from '@/features/processors/kinds';
import type { StepSummary } from '@/features/runs/fragments';
import { percentDone } from '@/features/runs/progress';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { statusColors } from '@/ui/StatusBadge';
import classes from './canvas.module.css';
import { messages } from './messages';

const STATUSES = [
  ['processed', 'PROCESSED'],
  ['filtered', 'FILTERED'],
  ['error', 'ERROR'],
  ['created', 'CREATED'],
] as const;

export type ProcessorFlowNode = Node<{
  processor: Processor;
  /** Its part in a run that is at work. */
  step?: StepSummary;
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
  return (
    <div className={classes.counts}>
      {STATUSES.filter(([key]) => counts[key] > 0).map(([key, status]) => (
        <Link key={key} href={routes.data(id, { status })} prefetch={false} className={classes.count}>
          <ColorSwatch
            component="span"
            color={`var(--mantine-color-${statusColors[status]}-6)`}
            size={7}
            withShadow={false}
          />
          <span className={classes.word}>{t(key)}</span> <b>{shortCount(counts[key])}</b>
        </Link>
      ))}
    </div>
  );
}

export function ProcessorNode({ data: { processor, step, open, onOpen, onAddAfter } }: NodeProps<ProcessorFlowNode>) {
  const t = useMessages(messages);
  const { count } = useFormats();
  const kind = useKinds().get(processor.kind);
  const { id, name, counts, filter } = processor;
  const working = step && !step.finishedAt;

  return (
    <div className={classes.node} role="group" aria-label={name} data-open={open || undefined}>
      <Handle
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
          title={filter ?? undefined}
          onClick={onOpen}
        >
          <b>{name}</b> <span>{kind?.title}</span>
        </UnstyledButton>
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
      {working && (
        <Progress
          className={classes.progress}
          size={4}
          value={percentDone(step)}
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
      <Handle type="source" position={Position.Bottom} isConnectable={Boolean(onAddAfter)} />
    </div>
  );
}
