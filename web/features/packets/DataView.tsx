import { Box, Button } from '@mantine/core';
import { IconDownload, IconHistory, IconPlus, IconRefresh } from '@tabler/icons-react';
import { useMemo, useState } from 'react';
import { useDropzone } from 'react-dropzone';
import { DeletionDialog } from '@/features/deletion/DeletionDialog';
import type { DeletionTarget } from '@/features/deletion/operations';
import { AddDataDialog } from '@/features/files/AddDataDialog';
import { ExportDialog } from '@/features/files/ExportDialog';
import type { Funnel, Processor } from '@/features/funnels/live-funnel';
import { useMessages } from '@/lib/i18n';
import { useViewer } from '@/lib/viewer';
import { DataHeader } from './DataHeader';
import classes from './DataPage.module.css';
import { PacketPanel } from './lineage/PacketPanel';
import { messages } from './messages';
import { ownFieldsOf, readLayout } from './table/column-layout';
import { ColumnPicker } from './table/ColumnPicker';
import { NoRows } from './table/NoRows';
import { PacketTable } from './table/PacketTable';
import { Pager } from './table/Pager';
import { SelectionBar } from './table/SelectionBar';
import { StatusTabs } from './table/StatusTabs';
import { Toolbar } from './table/Toolbar';
import { useLivePage } from './table/use-live-page';
import { useSelection } from './table/use-selection';
import { useView } from './use-view';
import { hasReasons, whereOf } from './view';

/** A processor's packets: the table with its tools, and the packet panel beside it. */
export function DataView({
  funnel,
  processor,
  ownFields,
}: {
  funnel: Funnel;
  processor: Processor;
  ownFields: string[];
}) {
  const t = useMessages(messages);
  const { canEdit } = useViewer();
  const { params, view, change } = useView(processor.id);
  const [dialog, setDialog] = useState<'export' | 'add' | File | null>(null);
  const [deletion, setDeletion] = useState<DeletionTarget | null>(null);
  const withReason = hasReasons(view);
  // Names hold no line break. As one text they stay equal while a run's counts change.
  const allNames = funnel.processors.map(({ name }) => name).join('\n');
  const own = useMemo(
    () => ownFieldsOf(ownFields, processor.name, allNames.split('\n')),
    [ownFields, processor.name, allNames],
  );
  const layout = useMemo(() => readLayout(params, own, withReason), [params, own, withReason]);
  const where = whereOf(view);
  const selection = useSelection(JSON.stringify([where, processor.counts.total === 0]));
  const live = useLivePage({
    funnel,
    processor,
    view,
    references: params.getAll('add'),
    onDeleted: selection.forget,
  });
  const { page } = live;
  const openedId = params.get('packet');
  const tickedIds = !selection.all && selection.ids.size > 0 ? [...selection.ids] : undefined;
  const closeDialog = () => setDialog(null);
  const takesData = canEdit && processor.kind === 'input';
  const { getRootProps, isDragActive } = useDropzone({
    disabled: !takesData || dialog !== null,
    multiple: false,
    noClick: true,
    noKeyboard: true,
    onDropAccepted: ([file]) => file && setDialog(file),
  });

  function deleteSelected() {
    const chosen = tickedIds ? { packetIds: tickedIds } : { where };
    setDeletion({
      type: 'packets',
      processorId: processor.id,
      name: processor.name,
      isInput: processor.kind === 'input',
      chosen,
    });
  }

  return (
    <div className={classes.page}>
      <Box px="md" pt="xs">
        <DataHeader funnel={funnel} processor={processor} onDelete={setDeletion} />
      </Box>
      <StatusTabs counts={processor.counts} chosen={view.status} change={change} />
      <Toolbar
        funnel={funnel}
        processor={processor}
        view={view}
        change={change}
        exampleField={[...own.keys()][0]}
        columnPicker={<ColumnPicker funnelId={funnel.id} processor={processor} columns={layout.all} change={change} />}
      >
        {canEdit && processor.isStale && (
          <Button
            size="xs"
            variant="light"
            color="orange"
            leftSection={<IconHistory size={15} />}
            onClick={() => setDeletion({ type: 'redoStale', processorId: processor.id, name: processor.name })}
          >
            {t('redoStale')}
          </Button>
        )}
        {takesData && (
          <Button size="xs" variant="default" leftSection={<IconPlus size={15} />} onClick={() => setDialog('add')}>
            {t('addData')}
          </Button>
        )}
        <Button
          size="xs"
          variant="default"
          leftSection={<IconDownload size={15} />}
          disabled={!tickedIds && !live.total}
          onClick={() => setDialog('export')}
        >
          {t('export')}
        </Button>
      </Toolbar>
      <div className={classes.body}>
        <div
          {...getRootProps({ className: classes.rows, 'aria-disabled': undefined, role: 'group' })}
          aria-busy={live.loading}
        >
          {isDragActive && <div className={classes.drop}>{t('dropFile')}</div>}
          {page && page.rows.length > 0 && !live.error ? (
            <PacketTable
              rows={page.rows}
              offset={page.offset}
              place={live.place}
              layout={layout}
              order={view.order}
              selection={selection}
              openedId={openedId}
              change={change}
            />
          ) : (
            <NoRows
              funnel={funnel}
              processor={processor}
              live={live}
              change={change}
              onAddData={() => setDialog('add')}
            />
          )}
          {live.outdated && (
            <Button
              className={classes.outdated}
              size="xs"
              radius="xl"
              leftSection={<IconRefresh size={14} />}
              onClick={live.reload}
            >
              {t('outdated')}
            </Button>
          )}
        </div>
        {openedId && <PacketPanel id={openedId} funnel={funnel} onOpen={(packet) => change({ packet })} />}
      </div>
      <div className={classes.footer}>
        <SelectionBar selection={selection} total={live.total} onDelete={deleteSelected} />
        <Pager live={live} size={view.size} change={change} />
      </div>

      {deletion && <DeletionDialog target={deletion} onClose={() => setDeletion(null)} onDone={selection.clear} />}
      {dialog === 'export' && (
        <ExportDialog
          processorId={processor.id}
          view={view}
          ownColumns={[...own.keys()]}
          withReason={withReason}
          columns={layout.all.filter(({ hidden }) => !hidden).map(({ reference }) => reference)}
          ids={tickedIds}
          count={tickedIds?.length ?? live.total ?? 0}
          onClose={closeDialog}
        />
      )}
      {dialog && dialog !== 'export' && (
        <AddDataDialog
          processorId={processor.id}
          dropped={dialog === 'add' ? undefined : dialog}
          onClose={closeDialog}
        />
      )}
    </div>
  );
}
