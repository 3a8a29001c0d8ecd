import type { Json } from '../../../core/json';
import { foldText } from '../../../language/template';
import { type Caller, PacketFailure } from '../../../outbound/caller';
import { listAt, readList, textAt } from '../shared/answers';

/** The ids for a comma-separated list of area ids and names. */
export async function areaIds(written: string, headers: Record<string, string>, caller: Caller): Promise<string[]> {
  const areas = written
    .split(',')
    .map((area) => area.trim())
    .filter(Boolean);
  const isId = (area: string) => /^\d+$/.test(area);
  if (areas.every(isId)) return areas;
  const countries = await caller.call({ url: '/areas', headers, read: (answer) => readList(answer, '$').list });
  return areas.map((area) => (isId(area) ? area : idOf(area, countries)));
}

/** Looks level by level, so that a region wins over a village of the same name. */
function idOf(name: string, level: Json[]): string {
  if (level.length === 0) throw new PacketFailure('hh.ru has no area of this name', name);
  const folded = foldText(name);
  const ids = level.filter((area) => foldText(textAt(area, 'name') ?? '') === folded).map((area) => textAt(area, 'id'));
  if (ids.length > 1)
    throw new PacketFailure('hh.ru has several areas of this name; give an id', `${name}: ${ids.join(', ')}`);
  return (
    ids[0] ??
    idOf(
      name,
      level.flatMap((area) => listAt(area, 'areas')),
    )
  );
}
