import fc from 'fast-check';

export type Payload = Record<string, any>;

/** A step, as both a processor's definition and plain functions that say what it does. */
export interface Step {
  name: string;
  sources: string[];
  kind: 'filter' | 'set' | 'validate' | 'dedupe' | 'lookup' | 'table-search';
  /** Its filter passes `n` in this range. */
  range: [number, number] | null;
  /** Its `when` fails where `j` is "z". */
  guarded: boolean;
  /** Varies its settings. */
  variant: number;
}

export const INPUTS = ['left', 'right'];
/** The step that searches and lookups read. It is made from the input "register". */
export const TABLE = 'catalogue';
const WORDS = ['alpha', 'beta', 'gamma'];

/** "alpha" finds two rows, "beta" one and "gamma" none. */
export const REGISTER = [
  { n: 2, k: 'a', j: 'x', word: 'alpha', email: 'two@example.com' },
  { n: 5, k: 'b', j: 'y', word: 'beta', email: 'five' },
  { n: 8, k: 'c', j: 'x', word: 'alpha', email: 'eight@example.com' },
];

const digit = fc.integer({ min: 0, max: 9 });
export const anyRange = fc.option(fc.tuple(fc.integer({ min: 0, max: 4 }), fc.integer({ min: 4, max: 9 })), {
  freq: 3,
});

export const anyRows = fc.array(
  fc.record(
    {
      n: digit,
      k: fc.constantFrom('a', 'b', 'c', 'd', 'e', ''),
      j: fc.constantFrom('x', 'y', 'z'),
      word: fc.constantFrom(...WORDS),
      email: fc.constantFrom('a@example.com', 'b@example.com', 'c@example.com', 'nonsense'),
    },
    { noNullPrototype: true },
  ),
  { minLength: 3, maxLength: 7, size: 'max' },
);

/** Each step reads one or two of the processors before it, which gives forks and merges. */
export const anySteps: fc.Arbitrary<Step[]> = fc
  .array(
    fc.record({
      kind: fc.constantFrom('filter', 'set', 'set', 'validate', 'dedupe', 'dedupe', 'lookup', 'table-search'),
      guarded: fc.constantFrom(false, false, true),
      range: anyRange,
      stepsBack: fc.array(fc.constantFrom(1, 1, 1, 2, 2, 3, 4), { minLength: 1, maxLength: 2 }),
    }),
    { minLength: 3, maxLength: 5 },
  )
  .map((steps) => {
    const names = [...INPUTS, ...steps.map((_, index) => `step${index}`)];
    const table: Step = { name: TABLE, sources: ['register'], kind: 'set', range: null, guarded: false, variant: 0 };
    const others = steps.map(({ stepsBack, ...step }, index) => {
      const place = INPUTS.length + index;
      const sources = [...new Set(stepsBack.map((back) => names[Math.max(place - back, 0)]))];
      return { name: names[place], sources, ...step, variant: 0 };
    });
    return [table, ...others];
  });

export const filterOf = ({ range }: Pick<Step, 'range'>) => range && `{{n}} >= ${range[0]} AND {{n}} <= ${range[1]}`;
export const whenOf = ({ guarded }: Step) => (guarded ? '{{j}} != "z"' : null);
export const keyFieldOf = ({ variant }: Step) => (variant === 0 ? 'k' : 'j');

export function configOf(step: Step) {
  const { name, kind, variant } = step;
  const setFields = variant === 0 ? { [name]: 'was {{k}}' } : { [name]: 'is {{j}}', k: '{{j}}' };
  if (kind === 'set') return { fields: setFields };
  if (kind === 'validate') return { fields: variant === 0 ? { email: 'email' } : { site: 'url' } };
  if (kind === 'dedupe') return { key: `{{${keyFieldOf(step)}}}` };
  if (kind === 'lookup') return { table: TABLE, match: { k: `{{${keyFieldOf(step)}}}` }, fields: { [name]: 'n' } };
  if (kind === 'table-search') return { table: TABLE, query: variant === 0 ? '{{word}}' : 'alpha' };
  return {};
}

export function processorsOf(steps: Step[]) {
  return [
    ...[...INPUTS, 'register'].map((name) => ({ name, kind: 'input' })),
    ...steps.map((step) => {
      const { name, kind, sources } = step;
      return { name, kind, sources, config: configOf(step), filter: filterOf(step), when: whenOf(step) };
    }),
  ];
}
