import { Menu, Portal } from '@mantine/core';
import {
  IconArrowAutofitWidth,
  IconArrowDown,
  IconArrowLeft,
  IconArrowRight,
  IconArrowsDiagonal,
  IconArrowsDiagonalMinimize2,
  IconArrowUp,
  IconCopy,
  IconEyeOff,
  IconFilter,
  IconFilterMinus,
  IconLayoutSidebarRight,
  IconPin,
  IconPinnedOff,
  IconX,
  type Icon,
} from '@tabler/icons-react';
import { useMessages } from '@/lib/i18n';
import { messages } from '../messages';
import type { ChangeView } from '../use-view';
import type { Order } from '../view';
import { hiding, moving, REASON, removing, resizing, type Column } from './column-layout';
import { conditionsOn, narrowing } from './conditions';
import type { Row } from './page';
import { fit, valueIn, type SizedColumn } from './use-sized-columns';

const WIDTH_STEP = 60;

type English = typeof messages.en;
/** A message without arguments. */
type Label = { [Key in keyof English]: English[Key] extends `${string}{${string}` ? never : Key }[keyof English];
type Item = [label: Label, Icon: Icon, act: () => void];
type Groups = (Item | false | undefined)[][];

export interface CellMenuProps {
  /** Where on the screen it opens. */
  at: { x: number; y: number };
  column: SizedColumn;
  /** Without it, the menu is the column's. */
  row?: Row;
  rows: Row[];
  /** All columns, hidden ones included. */
  columns: Column[];
  isFrozen: boolean;
  order: Order | null;
  change: ChangeView;
  onCopy: () => void;
  onClose: () => void;
}

function filterItems({ column, change }: CellMenuProps, value: unknown, [keep, leaveOut]: [Label, Label]): Item[] {
  const conditions = conditionsOn(column.reference, value);
  if (!conditions) return [];
  return [
    [keep, IconFilter, () => change((params) => narrowing(params, conditions[0]))],
    [leaveOut, IconFilterMinus, () => change((params) => narrowing(params, conditions[1]))],
  ];
}

function cellGroups(props: CellMenuProps, row: Row): Groups {
  return [
    [
      ['openPacket', IconLayoutSidebarRight, () => props.change({ packet: row.id })],
      ['copyValue', IconCopy, props.onCopy],
    ],
    filterItems(props, valueIn(row, props.column), ['keepValue', 'leaveOutValue']),
  ];
}

function columnGroups(props: CellMenuProps): Groups {
  const { column, columns, rows, isFrozen, order, change } = props;
  const { reference, width } = column;
  const resize = (pixels: number) => change((params) => resizing(params, reference, pixels));
  const sizes: Item[] = [
    ['fitWidth', IconArrowAutofitWidth, () => resize(fit(column, rows).width)],
    ['wider', IconArrowsDiagonal, () => resize(width + WIDTH_STEP)],
    ['narrower', IconArrowsDiagonalMinimize2, () => resize(width - WIDTH_STEP)],
  ];
  if (reference === REASON) return [sizes];

  const index = columns.findIndex((other) => other.reference === reference);
  const left = columns.findLastIndex(({ hidden }, place) => place < index && !hidden);
  const right = columns.findIndex(({ hidden }, place) => place > index && !hidden);
  const hide = () => change(hiding(columns, (other) => other.hidden || other.reference === reference));
  return [
    [
      ['sortUp', IconArrowUp, () => change({ sort: reference, dir: null })],
      ['sortDown', IconArrowDown, () => change({ sort: reference, dir: 'desc' })],
      order?.field === reference && ['unsort', IconX, () => change({ sort: null, dir: null })],
    ],
    filterItems(props, null, ['onlyEmpty', 'leaveOutEmpty']),
    [
      isFrozen
        ? ['unfreeze', IconPinnedOff, () => change({ freeze: null })]
        : ['freeze', IconPin, () => change((params) => ({ ...moving(params, reference, 0), freeze: '1' }))],
      left >= 0 && ['moveLeft', IconArrowLeft, () => change((params) => moving(params, reference, left))],
      right >= 0 && ['moveRight', IconArrowRight, () => change((params) => moving(params, reference, right))],
    ],
    sizes,
    [
      column.inherited
        ? ['remove', IconX, () => change((params) => removing(params, reference))]
        : ['hide', IconEyeOff, hide],
    ],
  ];
}

/** The table's one menu, for a cell or for a column. It is open while it is mounted. */
export function CellMenu(props: CellMenuProps) {
  const { at, column, row, onClose } = props;
  const t = useMessages(messages);
  const groups = (row ? cellGroups(props, row) : columnGroups(props))
    .map((group) => group.filter((item) => Array.isArray(item)))
    .filter((group) => group.length > 0);
  return (
    <Portal>
      <Menu opened onClose={onClose} position="bottom-start" offset={2} returnFocus={false} hideDetached={false}>
        <Menu.Target>
          <div aria-hidden style={{ position: 'fixed', left: at.x, top: at.y }} />
        </Menu.Target>
        <Menu.Dropdown aria-labelledby={undefined} aria-label={column.reference === REASON ? t('reason') : column.name}>
          {groups.flatMap((group, index) => [
            index > 0 && <Menu.Divider key={index} />,
            ...group.map(([label, Icon, act]) => (
              <Menu.Item
                key={label}
                py={5}
                leftSection={<Icon size={16} />}
                closeMenuOnClick={label !== 'wider' && label !== 'narrower'}
                onClick={act}
              >
                {t(label)}
              </Menu.Item>
            )),
          ])}
        </Menu.Dropdown>
      </Menu>
    </Portal>
  );
}
