import { useLocalStorage } from '@mantine/hooks';
import { useSearchParams } from 'next/navigation';
import { useCallback, useMemo } from 'react';
import { changeParams, type ParamChanges } from '@/lib/params';
import { DEFAULT_LAYOUT } from './table/column-layout';
import { FIRST_PAGE, NO_NARROWING, readView } from './view';

const NEW_ORDERING = [...Object.keys(NO_NARROWING), 'sort', 'size'];

export type ChangeView = (
  changes: ParamChanges | ((params: URLSearchParams) => ParamChanges),
  how?: 'push' | 'replace',
) => void;

const layoutIn = (params: URLSearchParams) =>
  new URLSearchParams([...params].filter(([name]) => name in DEFAULT_LAYOUT)).toString();

/** A link that says nothing about columns shows them as this browser last had them. */
function withLayout(query: string, remembered: string): URLSearchParams {
  const params = new URLSearchParams(query);
  return layoutIn(params) ? params : new URLSearchParams(`${params}&${remembered}`);
}

/** The table's view, which lives in the URL. */
export function useView(processorId: string) {
  const query = useSearchParams().toString();
  const [remembered, remember] = useLocalStorage({
    key: `columns-${processorId}`,
    defaultValue: '',
    getInitialValueInEffect: false,
  });
  const params = useMemo(() => withLayout(query, remembered), [query, remembered]);
  const view = useMemo(() => readView(params), [params]);

  const change = useCallback<ChangeView>(
    (changesOrHow, how = 'push') => {
      const current = withLayout(location.search, remembered);
      const changes = typeof changesOrHow === 'function' ? changesOrHow(current) : changesOrHow;
      const names = Object.keys(changes);
      const startsOver = names.some((name) => NEW_ORDERING.includes(name));
      const changed = changeParams(current, { processor: processorId, ...(startsOver && FIRST_PAGE), ...changes });
      const isLayout = names.some((name) => name in DEFAULT_LAYOUT);
      if (isLayout) remember(layoutIn(changed));
      history[isLayout || how === 'replace' ? 'replaceState' : 'pushState'](null, '', `?${changed}`);
    },
    [processorId, remembered, remember],
  );

  return { params, view, change };
}
