import type { Database } from '../db/database';
import { pageOf, pageRequestOf, type Page, type PageArgs, type PageRequest, type Walk } from './paging';
import { selectionOf, type Selection } from './selection';
import { SortedView } from './sorted-view';
import type { PacketView } from './view';

export async function tablePage(db: Database, view: PacketView, args: PageArgs): Promise<Page> {
  const { processor, orderBy } = view;
  const list = orderBy ? `${processor.id} ${orderBy.direction ?? 'ASC'} ${orderBy.field}` : `${processor.id}`;
  const request = pageRequestOf(args, list);
  const selection = await selectionOf(db, view);
  const walk = orderBy
    ? await new SortedView(db, view, orderBy, selection).walk(request)
    : walkOldestFirst(selection, request);
  return pageOf(walk, request, list, selection.count());
}

function walkOldestFirst(selection: Selection, { size, backward, cursor }: PageRequest): Walk {
  const outside = backward ? selection.chosen.length : -1;
  const at = cursor ? Math.max(-1, cursor.id - selection.firstId) : outside;
  const ids = selection.ids(size + 1, backward ? at - 1 : at + 1, backward);
  return {
    keys: ids.slice(0, size).map((id) => ({ id })),
    more: ids.length > size,
    remaining: () => (backward ? selection.count(0, at) : selection.count(at + 1)),
  };
}
