import { ThemeIcon } from '@mantine/core';
import {
  IconApi,
  IconArrowsJoin,
  IconBuilding,
  IconCopyOff,
  IconFilter,
  IconInbox,
  IconListSearch,
  IconPencil,
  IconSearch,
  IconShieldCheck,
  IconSparkles,
  IconWorld,
  type Icon,
} from '@tabler/icons-react';

const LOOKS: Record<string, [Icon, color: string]> = {
  input: [IconInbox, 'gray'],
  filter: [IconFilter, 'indigo'],
  set: [IconPencil, 'indigo'],
  validate: [IconShieldCheck, 'indigo'],
  dedupe: [IconCopyOff, 'indigo'],
  lookup: [IconArrowsJoin, 'teal'],
  'table-search': [IconListSearch, 'teal'],
  http: [IconApi, 'orange'],
  website: [IconWorld, 'orange'],
  ai: [IconSparkles, 'grape'],
};

export function KindIcon({ kind, size = 28 }: { kind: string; size?: number }) {
  const [Picture, color] = LOOKS[kind] ?? [kind.endsWith('-search') ? IconSearch : IconBuilding, 'orange'];
  return (
    <ThemeIcon variant="light" color={color} size={size} aria-hidden>
      <Picture size={size * 0.6} />
    </ThemeIcon>
  );
}
