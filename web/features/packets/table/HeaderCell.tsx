import {
  IconAlignLeft,
  IconArrowDown,
  IconArrowUp,
  IconBraces,
  IconCalendar,
  IconChevronDown,
  IconCornerLeftUp,
  IconHash,
  IconInfoCircle,
  IconLink,
  IconToggleLeft,
} from '@tabler/icons-react';
import { memo, startTransition, useRef, useState } from 'react';
import { useMessages } from '@/lib/i18n';
import { messages } from '../messages';
import type { ChangeView } from '../use-view';
import type { Order } from '../view';
import { allowedWidth, moving, REASON, resizing, type Column } from './column-layout';
import { cellId } from './cursor';
import classes from './table.module.css';
import type { Dragged, SizedColumn } from './use-sized-columns';

const DRAGGED_COLUMN = 'application/x-datapackets-column';
const ICONS = {
  text: IconAlignLeft,
  number: IconHash,
  date: IconCalendar,
  link: IconLink,
  boolean: IconToggleLeft,
  nested: IconBraces,
};

interface HeaderCellProps {
  column: SizedColumn;
  index: number;
  /** All columns, hidden ones included. */
  columns: Column[];
  direction?: Order['direction'];
  frozen: boolean;
  active: boolean;
  change: ChangeView;
  onDrag: (dragged: Dragged) => void;
  onMenu: (index: number) => void;
}

function ResizeHandle({ column: { reference, width }, change, onDrag }: HeaderCellProps) {
  const leftEdge = useRef(0);
  return (
    <span
      className={classes.resizer}
      data-resizer
      onClick={(event) => event.stopPropagation()}
      onPointerDown={(event) => {
        event.preventDefault();
        leftEdge.current = event.clientX - width;
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) =>
        currentTarget.hasPointerCapture(pointerId) &&
        onDrag({ reference, width: allowedWidth(clientX - leftEdge.current) })
      }
      onPointerUp={({ clientX }) => change((params) => resizing(params, reference, clientX - leftEdge.current))}
      // The URL arrives in a transition; until then the dragged width must stay.
      onLostPointerCapture={() => startTransition(() => onDrag(null))}
    />
  );
}

export const HeaderCell = memo(function HeaderCell(props: HeaderCellProps) {
  const { column, index, columns, direction, frozen, active, change, onMenu } = props;
  const { reference, inherited, type } = column;
  const t = useMessages(messages);
  const [isDropTarget, setDropTarget] = useState(false);
  const isReason = reference === REASON;
  const name = isReason ? t('reason') : column.name;
  const Icon = isReason ? IconInfoCircle : inherited ? IconCornerLeftUp : ICONS[type];
  const Arrow = direction === 'ASC' ? IconArrowUp : IconArrowDown;
  return (
    <th
      scope="col"
      id={cellId({ row: -1, column: index })}
      style={{ width: column.width }}
      aria-label={name}
      aria-colindex={index + 2}
      aria-sort={direction && (direction === 'ASC' ? 'ascending' : 'descending')}
      data-frozen={frozen || undefined}
      data-active={active || undefined}
      data-drop-target={isDropTarget || undefined}
      onDragOver={(event) => {
        if (isReason || !event.dataTransfer.types.includes(DRAGGED_COLUMN)) return;
        event.preventDefault();
        setDropTarget(true);
      }}
      onDragLeave={() => setDropTarget(false)}
      onDrop={({ dataTransfer }) => {
        setDropTarget(false);
        const place = columns.findIndex((other) => other.reference === reference);
        change((params) => moving(params, dataTransfer.getData(DRAGGED_COLUMN), place));
      }}
    >
      <div
        className={classes.heading}
        title={name}
        draggable={!isReason}
        onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_COLUMN, reference)}
      >
        <Icon size={14} aria-hidden />
        <span>{name}</span>
        {direction && <Arrow size={14} className={classes.arrow} aria-hidden />}
        <button
          type="button"
          tabIndex={-1}
          className={classes.menu}
          aria-haspopup="menu"
          aria-label={t('columnMenu', { name })}
          onClick={(event) => {
            event.stopPropagation();
            onMenu(index);
          }}
        >
          <IconChevronDown size={14} aria-hidden />
        </button>
      </div>
      <ResizeHandle {...props} />
    </th>
  );
});
