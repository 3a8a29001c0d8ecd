import '@xyflow/react/dist/style.css';
import { useApolloClient } from '@apollo/client/react';
import { useComputedColorScheme } from '@mantine/core';
import { Background, Controls, ReactFlow, type Connection, type Edge } from '@xyflow/react';
import { useMemo } from 'react';
import type { Funnel } from '@/features/funnels/live-funnel';
import { possibleSources } from '@/features/processors/draft';
import { UpdateProcessor } from '@/features/processors/operations';
import { isWorking, sharesDone } from '@/features/runs/progress';
import { useMessages } from '@/lib/i18n';
import { useAction } from '@/lib/use-action';
import { useViewer } from '@/lib/viewer';
import { useNotifyError } from '@/ui/error-text';
import classes from './canvas.module.css';
import { linksOf, NODE_SIZE, positionsOf, type Link } from './layout';
import { messages } from './messages';
import { ProcessorNode, type ProcessorFlowNode } from './ProcessorNode';
import { useViewport } from './use-viewport';
import { PADDING, ZOOM } from './viewport';

const nodeTypes = { processor: ProcessorNode };

interface CanvasProps {
  funnel: Funnel;
  openId: string | null;
  onOpen: (processorId: string) => void;
  onAddAfter: (processorId: string) => void;
}

/** Counts change many times a second; the layout is redone only when the graph itself does. */
function useLayout({ processors }: Funnel) {
  const shape = JSON.stringify([processors.map(({ id }) => id), linksOf(processors)]);
  return useMemo(() => {
    const [ids, links] = JSON.parse(shape) as [string[], Link[]];
    return { links, positions: positionsOf(ids, links) };
  }, [shape]);
}

export function Canvas({ funnel, openId, onOpen, onAddAfter }: CanvasProps) {
  const t = useMessages(messages);
  const client = useApolloClient();
  const { canEdit } = useViewer();
  const scheme = useComputedColorScheme();
  const { send } = useAction(useNotifyError());
  const { links, positions } = useLayout(funnel);
  const entryId = links.find(({ table }) => !table)?.source;
  const { ref, setFlow, firstView, bringIntoView, keepView } = useViewport(positions, openId ?? entryId);
  const byId = new Map(funnel.processors.map((processor) => [processor.id, processor]));

  /** The share done, of each processor that a run is at work on. */
  const progress = new Map(
    funnel.activeRuns.filter(isWorking).flatMap((run) => {
      const shares = sharesDone(run);
      return run.steps.filter((step) => !step.finishedAt).map(({ processor: { id } }) => [id, shares.get(id)] as const);
    }),
  );

  const nodes = funnel.processors.map((processor): ProcessorFlowNode => {
    const { id } = processor;
    const actions = { onOpen: () => onOpen(id), onAddAfter: canEdit ? () => onAddAfter(id) : undefined };
    const data = { processor, progress: progress.get(id), open: id === openId, ...actions };
    // With its size given as measured, React Flow keeps a node's handles and edges between updates.
    return { id, type: 'processor', position: positions.get(id)!, ...NODE_SIZE, measured: NODE_SIZE, data };
  });

  const edges = links.map(({ source, target, table, beside }): Edge => {
    const count = byId.get(target)?.waiting.find((waiting) => waiting.source.id === source)?.count ?? 0;
    return {
      id: `${source}-${target}-${table}`,
      source,
      target,
      sourceHandle: beside ? 'asTable' : 'out',
      targetHandle: beside ? 'table' : 'in',
      label: table ? t('table') : count > 0 ? t('waiting', { count }) : undefined,
      labelBgPadding: [6, 2],
      labelBgBorderRadius: 6,
      animated: !table && progress.has(target),
      style: table ? { strokeDasharray: '2 4' } : undefined,
      ariaLabel: t('edge', { source: byId.get(source)!.name, target: byId.get(target)!.name }),
    };
  });

  const sourceIdsOf = (id: string) => byId.get(id)?.sources.map((source) => source.id) ?? [];
  const canConnect = ({ source, target }: Connection | Edge) =>
    !sourceIdsOf(target).includes(source) && possibleSources(funnel, target).some(({ id }) => id === source);

  function connect({ source, target }: Connection) {
    const variables = { id: target, changes: { sourceIds: [...sourceIdsOf(target), source] }, version: funnel.version };
    void send(client.mutate({ mutation: UpdateProcessor, variables }));
  }

  return (
    <section ref={ref} onFocus={bringIntoView} aria-label={t('canvas')} style={{ flex: 1, minHeight: 0 }}>
      {firstView && (
        <ReactFlow
          className={classes.canvas}
          nodes={nodes}
          edges={edges}
          nodeTypes={nodeTypes}
          defaultViewport={firstView}
          onInit={setFlow}
          onMove={(gesture) => gesture && keepView()}
          onConnect={connect}
          isValidConnection={canConnect}
          forceColorMode={scheme}
          minZoom={ZOOM.least}
          nodesDraggable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          zoomOnDoubleClick={false}
          panOnScroll
          deleteKeyCode={null}
          panActivationKeyCode={null}
          ariaLabelConfig={{
            'controls.ariaLabel': t('zoom'),
            'controls.zoomIn.ariaLabel': t('zoomIn'),
            'controls.zoomOut.ariaLabel': t('zoomOut'),
            'controls.fitView.ariaLabel': t('fit'),
          }}
        >
          <Background gap={20} color="var(--mantine-color-default-border)" />
          <Controls
            onZoomIn={keepView}
            onZoomOut={keepView}
            position="bottom-right"
            style={{ marginBottom: 28 }}
            showInteractive={false}
            fitViewOptions={{ maxZoom: ZOOM.mostWhenFitting, padding: `${PADDING}px` }}
          />
        </ReactFlow>
      )}
    </section>
  );
}
