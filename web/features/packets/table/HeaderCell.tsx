import { Menu } from '@mantine/core';
import { clamp } from '@mantine/hooks';
import {
  IconArrowDown,
  IconArrowLeft,
  IconArrowRight,
  IconArrowsDiagonal,
  IconArrowsDiagonalMinimize2,
  IconArrowUp,
  IconChevronDown,
  IconEyeOff,
  IconSortAscending,
  IconSortDescending,
  IconX,
} from '@tabler/icons-react';
import { memo, startTransition, useRef, useState, type PointerEvent } from 'react';
import { useMessages } from '@/lib/i18n';
import { messages } from '../messages';
import type { ChangeView } from '../use-view';
import type { Order } from '../view';
import { hiding, MAX_WIDTH, MIN_WIDTH, moving, removing, resizing, type Column } from './column-layout';
import classes from './table.module.css';
import type { SizedColumn } from './use-column-widths';

const DRAGGED_COLUMN = 'application/x-datapackets-column';
const WIDTH_STEP = 60;

interface HeaderCellProps {
  column: SizedColumn;
  /** All columns, hidden ones included. */
  columns: Column[];
  direction?: Order['direction'];
  change: ChangeView;
  onDrag: (dragged: { reference: string; width: number } | null) => void;
}

const allowedWidth = (width: number) => clamp(width, MIN_WIDTH, MAX_WIDTH);

function ColumnMenu({
  column: { reference, inherited, width },
  columns,
  direction,
  change,
}: Omit<HeaderCellProps, 'onDrag'>) {
  const t = useMessages(messages);
  const index = columns.findIndex((column) => column.reference === reference);
  const left = columns.findLastIndex(({ hidden }, place) => place < index && !hidden);
  const right = columns.findIndex(({ hidden }, place) => place > index && !hidden);
  const resize = (by: number) => () => change((params) => resizing(params, reference, allowedWidth(width + by)));
  const items = [
    { label: t('sortUp'), Icon: IconSortAscending, act: () => change({ sort: reference, dir: null }) },
    { label: t('sortDown'), Icon: IconSortDescending, act: () => change({ sort: reference, dir: 'desc' }) },
    direction && { label: t('unsort'), Icon: IconX, act: () => change({ sort: null, dir: null }) },
    left >= 0 && {
      label: t('moveLeft'),
      Icon: IconArrowLeft,
      act: () => change((params) => moving(params, reference, left)),
    },
    right >= 0 && {
      label: t('moveRight'),
      Icon: IconArrowRight,
      act: () => change((params) => moving(params, reference, right)),
    },
    { label: t('wider'), Icon: IconArrowsDiagonal, act: resize(WIDTH_STEP), repeats: true },
    { label: t('narrower'), Icon: IconArrowsDiagonalMinimize2, act: resize(-WIDTH_STEP), repeats: true },
    inherited
      ? { label: t('remove'), Icon: IconX, act: () => change((params) => removing(params, reference)) }
      : {
          label: t('hide'),
          Icon: IconEyeOff,
          act: () => change(hiding(columns, (column) => column.hidden || column.reference === reference)),
        },
  ];
  return items.map(
    (item) =>
      item && (
        <Menu.Item
          key={item.label}
          leftSection={<item.Icon size={16} />}
          closeMenuOnClick={!item.repeats}
          onClick={item.act}
        >
          {item.label}
        </Menu.Item>
      ),
  );
}

function ResizeHandle({
  column: { reference, width },
  change,
  onDrag,
}: Pick<HeaderCellProps, 'column' | 'change' | 'onDrag'>) {
  const leftEdge = useRef(0);
  const widthAt = ({ clientX }: PointerEvent) => allowedWidth(clientX - leftEdge.current);
  return (
    <span
      className={classes.resizer}
      data-resizer
      onPointerDown={(event) => {
        event.preventDefault();
        leftEdge.current = event.clientX - width;
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && onDrag({ reference, width: widthAt(event) })
      }
      onLostPointerCapture={() => {
        change((params) => resizing(params, reference, width));
        // The URL arrives in a transition; until then the dragged width must stay.
        startTransition(() => onDrag(null));
      }}
    />
  );
}

export const HeaderCell = memo(function HeaderCell(props: HeaderCellProps) {
  const { column, columns, direction, change } = props;
  const { reference } = column;
  const t = useMessages(messages);
  const [isDropTarget, setDropTarget] = useState(false);
  const nextOrder = direction === 'DESC' ? { sort: null, dir: null } : { sort: reference, dir: direction && 'desc' };
  const Arrow = direction === 'ASC' ? IconArrowUp : IconArrowDown;
  return (
    <th
      scope="col"
      style={{ width: column.width }}
      aria-label={reference}
      aria-sort={direction && (direction === 'ASC' ? 'ascending' : 'descending')}
      data-inherited={column.inherited || undefined}
      data-drop-target={isDropTarget || undefined}
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes(DRAGGED_COLUMN)) return;
        event.preventDefault();
        setDropTarget(true);
      }}
      onDragLeave={() => setDropTarget(false)}
      onDrop={({ dataTransfer }) => {
        setDropTarget(false);
        const index = columns.findIndex((other) => other.reference === reference);
        change((params) => moving(params, dataTransfer.getData(DRAGGED_COLUMN), index));
      }}
    >
      <div
        className={classes.heading}
        draggable
        onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_COLUMN, reference)}
      >
        <button type="button" className={classes.sort} title={reference} onClick={() => change(nextOrder)}>
          <span>{reference}</span>
          {direction && <Arrow size={14} aria-hidden />}
        </button>
        <Menu>
          <Menu.Target>
            <button type="button" className={classes.menu} aria-label={t('columnMenu', { name: reference })}>
              <IconChevronDown size={14} aria-hidden />
            </button>
          </Menu.Target>
          <Menu.Dropdown>
            <ColumnMenu {...props} />
          </Menu.Dropdown>
        </Menu>
      </div>
      <ResizeHandle {...props} />
    </th>
  );
});
