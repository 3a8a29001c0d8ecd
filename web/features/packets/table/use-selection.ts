import { useCallback, useMemo, useState } from 'react';

interface Chosen {
  viewKey: string;
  ids: ReadonlySet<string>;
  /** Everything that matches the view, on any page. */
  all: boolean;
}

const NOTHING = { ids: new Set<string>(), all: false };

/** Ticked rows. They last through paging and sorting, and are dropped when the view shows other packets. */
export function useSelection(viewKey: string) {
  const [chosen, setChosen] = useState<Chosen>({ viewKey, ...NOTHING });
  if (chosen.viewKey !== viewKey) setChosen({ viewKey, ...NOTHING });

  const mark = useCallback((ids: readonly string[], ticked: boolean) => {
    if (ids.length === 0) return;
    setChosen((before) => {
      const next = new Set(before.ids);
      for (const id of ids) next[ticked ? 'add' : 'delete'](id);
      return { ...before, ids: next, all: false };
    });
  }, []);

  return useMemo(() => {
    const { ids, all } = chosen;
    const clear = () => setChosen((before) => ({ ...before, ...NOTHING }));
    return {
      ids,
      all,
      mark,
      clear,
      has: (id: string) => all || ids.has(id),
      togglePage: (page: string[]) => (all ? clear() : mark(page, !page.every((id) => ids.has(id)))),
      selectAll: () => setChosen((before) => ({ ...before, all: true })),
      /** Drops deleted packets. "All that match" stays as it is. */
      forget(deleted: readonly string[]) {
        if (!all)
          mark(
            deleted.filter((id) => ids.has(id)),
            false,
          );
      },
    };
  }, [chosen, mark]);
}

export type Selection = ReturnType<typeof useSelection>;
