import { useApolloClient } from '@apollo/client/react';
import { useState } from 'react';
import type { Funnel, Processor } from '@/features/funnels/live-funnel';
import { useLive, useRefetchOnReconnect } from '@/lib/live';
import { useRequest } from '@/lib/use-request';
import { useCatchUp } from '../use-catch-up';
import { useRevision } from '../use-revision';
import { countOf, hasReasons, isSearched, whereOf, type View } from '../view';
import { pageOf, withChanges, withFollowing, type Page } from './page';
import { CountQuery, readSlice, RowChanges } from './page-queries';

/** How many packets the view has. A status alone is answered by the live counts; the rest takes a query. */
function useTotal({ id, counts }: Processor, view: View, revision: string, readable: boolean): number | undefined {
  const client = useApolloClient();
  const where = whereOf(view);
  const key = JSON.stringify(where);
  const [known, setKnown] = useState<Record<string, { revisionSeen: string; total?: number }>>({});
  useCatchUp(key, readable && isSearched(view) && known[key]?.revisionSeen !== revision, async () => {
    const { data } = await client.query({ query: CountQuery, variables: { id, where }, fetchPolicy: 'no-cache' });
    setKnown((before) => ({
      ...before,
      [key]: { revisionSeen: revision, total: data?.processor?.packets.totalCount },
    }));
  });
  return isSearched(view) ? known[key]?.total : countOf(counts, view.status);
}

interface LivePageOptions {
  funnel: Funnel;
  processor: Processor;
  view: View;
  /** The ancestors' columns. */
  references: string[];
  onDeleted: (ids: readonly string[]) => void;
}

/** One page of a view: its rows change in place, and while it has room it takes the rows that follow. */
export function useLivePage({ funnel, processor, view, references, onDeleted }: LivePageOptions) {
  const client = useApolloClient();
  const { position, size } = view;
  const asked = {
    id: processor.id,
    where: whereOf(view),
    orderBy: view.order,
    references,
    withReason: hasReasons(view),
  };
  const revision = useRevision(funnel, processor);
  const place = JSON.stringify([asked.where, view.order, position, size]);

  // An edit of the funnel can make packets stale or change what a reference means, without any packet event.
  const {
    latest: loaded,
    loading,
    error,
    reload,
  } = useRequest(JSON.stringify([place, references, funnel.version]), async (signal) => {
    const backwards = position.before ?? position.last;
    const range = backwards
      ? { last: position.last ?? size, before: position.before }
      : { first: size, after: position.after };
    const slice = await readSlice(client, { ...asked, ...range }, revision, signal);
    // A short page before a cursor must not grow into the page that the user came from.
    const page = pageOf(slice, position.before ? slice.rows.length : size);
    return { page, place, total: processor.counts.total, key: performance.now() };
  });
  useRefetchOnReconnect(error ? async () => reload() : undefined);

  const [changed, setChanged] = useState<{ key: number; page: Page }>();
  const page = changed?.key === loaded?.key ? changed?.page : loaded?.page;
  const ready = !loading && !error && loaded !== undefined && page !== undefined;
  function update(change: (current: Page) => Page) {
    if (!loaded) return;
    const { key } = loaded;
    setChanged((before) => {
      if (before?.key === key) return { key, page: change(before.page) };
      // An answer for a page that has been left must not replace the newer page's changes.
      return before && before.key > key ? before : { key, page: change(loaded.page) };
    });
  }

  useLive(RowChanges, {
    key: ready && page.rows.length > 0 ? `${loaded.key} ${page.fills}` : null,
    variables: () => ({ processorId: processor.id, after: page?.changesCursor, ids: page?.rows.map(({ id }) => id) }),
    noCache: true,
    onData({ packetStatusChanged: changes }) {
      if (changes.reset) return reload();
      onDeleted(changes.deletedIds);
      // After a fill the subscription starts again from an older cursor, and brings this message once more.
      update((current) => (current.fills === page?.fills ? withChanges(current, changes) : current));
    },
  });

  const room = ready ? page.capacity - page.rows.length : 0;
  const behind = ready && room > 0 && (page.hasNext || page.revisionSeen !== revision);
  useCatchUp(String(loaded?.key), behind, async () => {
    if (!page) return;
    const after = page.endCursor ?? position.after;
    const following = await readSlice(client, { ...asked, first: room, after }, revision);
    // The cursor from before this read is old enough for both the present rows and the new ones.
    const changesCursor = page.rows.length > 0 ? page.changesCursor : following.changesCursor;
    update((current) => withFollowing(current, { ...following, changesCursor }));
  });

  const total = useTotal(processor, view, revision, !error);
  const beyond = ready && (total ?? 0) > page.offset + page.rows.length;
  const outdated =
    ready &&
    (page.rows.some(({ status }) => view.status !== null && status !== view.status) ||
      (beyond && room > 0 && !behind) ||
      (beyond && view.order !== null && processor.counts.total > loaded.total));
  return {
    page,
    /** Changes when the user goes to other rows. */
    place: loaded?.place,
    total,
    hasNext: !error && Boolean(page?.hasNext || (beyond && room === 0)),
    /** Rows have joined or left the view in a way that would have moved the rows on screen. */
    outdated,
    /** It has room, and rows for it may be on their way. */
    filling: behind,
    loading,
    error,
    reload,
  };
}

export type LivePage = ReturnType<typeof useLivePage>;
