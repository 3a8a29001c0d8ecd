import type { Mistake, Path } from './mistakes';

/** A source or a table, and where its reader names it. */
export interface Link {
  name: string;
  path: Path;
}

/**
 * The processors' indexes, each after those that it reads and otherwise as written. A cycle through the `edited` one
 * is reported there.
 */
export function orderProcessors(names: string[], links: Link[][], edited?: number) {
  const ordered = new Set<number>();
  const cycles: Mistake[] = [];
  const trail: { index: number; link: Link }[] = [];

  function visit(index: number): void {
    if (index < 0 || ordered.has(index)) return;
    const start = trail.findIndex((step) => step.index === index);
    const cycle = start < 0 ? [] : trail.slice(start);
    const blamed = cycle.find((step) => step.index === edited) ?? cycle[0];
    if (blamed) {
      const reads = cycle.map(({ link }) => `"${link.name}"`).join(', which reads ');
      const path = ['processors', blamed.index, ...blamed.link.path];
      cycles.push({ code: 'CYCLE', path, text: `This makes a cycle: "${names[index]}" reads ${reads}.` });
      return;
    }
    for (const link of links[index] ?? []) {
      trail.push({ index, link });
      visit(names.indexOf(link.name));
      trail.pop();
    }
    ordered.add(index);
  }

  names.forEach((_, index) => visit(index));
  return { order: [...ordered], cycles };
}
